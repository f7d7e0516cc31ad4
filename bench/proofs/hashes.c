/* gnulib's and libmd's hashes take any state and any block to the same state. */
#include <assert.h>
#include <everypath.h>
#include <stdint.h>
#include <string.h>

#include <lib/md5.h>
#include <lib/sha1.h>
#include <lib/sha256.h>

void MD5Transform(uint32_t state[4], const uint8_t block[64]);
void SHA1Transform(uint32_t state[5], const uint8_t block[64]);
void SHA256Transform(uint32_t state[8], const uint8_t block[64]);

/* Each of gnulib's contexts starts with the state. */
#define SAME_BLOCK(name, words, transform)                                                                   \
  void name##_spec(void) {                                                                                   \
    uint32_t state[words], block[16];                                                                        \
    klee_make_symbolic(state, sizeof state, "state");                                                        \
    klee_make_symbolic(block, sizeof block, "block");                                                        \
    struct name##_ctx context = {0};                                                                         \
    memcpy(&context, state, sizeof state);                                                                   \
    name##_process_block(block, sizeof block, &context);                                                     \
    transform(state, (const uint8_t *)block);                                                                \
    assert(memcmp(&context, state, sizeof state) == 0);                                                      \
  }

SAME_BLOCK(md5, 4, MD5Transform)
SAME_BLOCK(sha1, 5, SHA1Transform)
SAME_BLOCK(sha256, 8, SHA256Transform)
