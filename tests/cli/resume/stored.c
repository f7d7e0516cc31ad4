/* The program of the stored parts in crates/artifacts/tests/format_1. */
void klee_make_symbolic(void *address, unsigned long size, const char *name);

static const int weights[4] = {3, 0, 5, 7};

int main(void) {
  unsigned short left, right;
  unsigned char bytes[3];
  int count = 0;
  klee_make_symbolic(&left, sizeof left, "left");
  klee_make_symbolic(&right, sizeof right, "right");
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  if ((left & 8191u) * (right & 8191u) == 7001u * 6007u)
    return 2;
  for (int i = 0; i < 2; i++)
    if (bytes[i] > 9)
      count++;
  if (count == 0)
    return 100 / weights[bytes[2]];
  if (count == 2)
    __asm__("syscall");
  return 0;
}
