/* Branches and a check whose queries fail their brief try, so that they wait apart from the paths. */
#include <everypath.h>

int main(void) {
  unsigned short left, right;
  unsigned char bytes[2];
  unsigned count = 0;
  klee_make_symbolic(&left, sizeof left, "left");
  klee_make_symbolic(&right, sizeof right, "right");
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  unsigned product = (left & 8191u) * (right & 8191u);
  if (product == 7001u * 6007u)
    return 1;
  for (int i = 0; i < 2; i++)
    if (bytes[i] > 9)
      count++;
  if (count == 1)
    count = 100 / (product - 5003u * 8009u);
  return 0;
}
