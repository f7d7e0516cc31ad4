/* At the slowest clock, the longest frame takes over a millisecond. */
#include <everypath.h>

int main(void) {
  everypath_set_deadline("frame", 1000);
  everypath_spend_cycles(10 * __VERIFIER_nondet_u8());
  for (int i = 0; i < 100; i++) {}
  everypath_meet_deadline("frame"); /* BUG: deadline */
}
