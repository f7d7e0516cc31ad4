/* A sum over any count, by an invariant. Listing the rounds would take four billion paths. */
#include <assert.h>
#include <everypath.h>
#include <stdint.h>

int main(void) {
  uint32_t count = __VERIFIER_nondet_u32(), done = 0;
  uint64_t sum = 0;
  while (everypath_invariant_decreasing(done <= count && sum == 3 * (uint64_t)done, count - done) &&
         done < count) {
    sum += 3;
    done++;
  }
  assert(sum == 3 * (uint64_t)count);
}
