/* A modular product stays below its modulus, because each sum does. -DUSE_SPEC proves that of a sum once. */
#include <assert.h>
#include <everypath.h>
#include <stdint.h>

uint8_t add(uint8_t a, uint8_t b, uint8_t modulus) {
  return a >= modulus - b ? a - (modulus - b) : a + b;
}

void add_spec(void) {
  uint8_t a = __VERIFIER_nondet_u8(), b = __VERIFIER_nondet_u8(), modulus = __VERIFIER_nondet_u8();
  __VERIFIER_assume(a < modulus && b < modulus);
  assert(add(a, b, modulus) < modulus);
}

int main(void) {
#ifdef USE_SPEC
  everypath_use_spec(add, add_spec);
#endif
  uint8_t a = __VERIFIER_nondet_u8(), b = __VERIFIER_nondet_u8(), modulus = __VERIFIER_nondet_u8();
  __VERIFIER_assume(a < modulus && b < 64);
  uint8_t product = 0;
  for (int bit = 5; bit >= 0; bit--) {
    product = add(product, product, modulus);
    if (b >> bit & 1)
      product = add(product, a, modulus);
  }
  assert(product < modulus);
}
