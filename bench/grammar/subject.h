/* Gives a subject its entry point: a fuzzer's with FUZZER, and otherwise a `main` that reads standard input. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void prepare(void);
/* The text ends in a null byte. With READS_FOR_ITSELF, null stands for standard input. */
static int accepts(const char *text, size_t size);
static void release(void);

#ifdef FUZZER
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);
    prepare();
    accepts(text, size);
    release();
    free(text);
    return 0;
}
#elif defined(READS_FOR_ITSELF)
int main(void) {
    prepare();
    (void)release;
    return !accepts(NULL, 0);
}
#else
int main(void) {
    static char text[4097];
    prepare();
    ssize_t size = read(0, text, sizeof text - 1);
    /* The process ends here, so nothing needs releasing. */
    (void)release;
    return size < 0 || !accepts(text, (size_t)size);
}
#endif
