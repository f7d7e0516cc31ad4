#include "common.h"

KEEP int rotate_three(int a, int b, int c, int rounds) {
  while (rounds--) {
    int first = a;
    a = b, b = c, c = first;
    report(a);
  }
  return a * 100 + b * 10 + c;
}

KEEP int previous_value(int limit) {
  int now = 1, before;
  do {
    before = now;
    now = now * 3 + 1;
  } while (now < limit);
  return before;
}

KEEP int old_and_new(int x) {
  int old = x++, y = x;
  x = x + (y > 2 ? y++ : --old);
  return x * 100 + y * 10 + old;
}

KEEP int into_the_middle(int n, int keep) {
  int total = 0, scaled = keep * 7;
  if (n & 1) goto odd;
  while (n > 0) {
    total += n-- * scaled;
  odd:
    total ^= n-- + keep;
  }
  return total;
}

KEEP int classify(i64 n) {
  switch (n) {
  case -1: case 3: return 1;
  case 1LL << 40: n++; /* falls through */
  case 5 ... 9: return (int)n + 2;
  default: return 0;
  }
}

KEEP const char *name(int n) {
  switch (n) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3: return "three";
  default: return "many";
  }
}

KEEP int interpret(const char *code) {
  static void *const targets[] = {&&stop, &&increment, &&twice};
  static const int distances[] = {0, &&increment - &&stop, &&twice - &&stop};
  int value = 0;
  goto *targets[(int)*code++];
increment:
  value++;
  goto *targets[(int)*code++];
twice:
  value *= 2;
  goto *(&&stop + distances[(int)*code++]);
stop:
  return value;
}

int main(void) {
  for (int i = 0; i < 6; i++) {
    int n = OPAQUE(i);
    report(rotate_three(1, 2, 3, n)), report(previous_value(n * 20)), report(old_and_new(n));
    report(into_the_middle(n, 3)), report(classify(n * 2 - 1)), report(name(n)[1]);
    report(n > 1 && (n == 3 || !(n & 1)));
    if (__builtin_expect(n == 4, 0)) continue;
    int (*volatile pick)(int) = n & 1 ? previous_value : old_and_new;
    report(pick(n));
  }
  report(classify(OPAQUE(1LL << 40)));
  return interpret(OPAQUE("\1\2\1\2\2"));
}
