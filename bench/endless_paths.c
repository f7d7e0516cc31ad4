/* Far too many paths to finish, none deeper than 48 branches, and each builds terms of its own. */
#include <klee/klee.h>

enum { LENGTH = 48 };

int main(void) {
  unsigned char data[LENGTH];
  unsigned digest = 1, trail = 0;
  klee_make_symbolic(data, sizeof data, "data");
  for (int i = 0; i < LENGTH; i++) {
    /* The trail depends on the path so far, which makes the condition and the digest new terms. */
    if ((unsigned char)(data[i] ^ trail) > 100) {
      trail = trail * 31 + 7;
      digest = digest * 33 + (data[i] ^ trail);
    } else {
      trail = trail * 17 + 3;
      digest = (digest ^ trail) - data[i];
    }
  }
  return digest & 1;
}
