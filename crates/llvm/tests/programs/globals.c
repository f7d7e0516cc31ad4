#include "common.h"

struct link { const struct link *next; short weights[3]; const char *label; };

extern const struct link second;
const struct link first = {&second, {1, -2, 3}, &"first"[2]}, second = {&first, {0, 0, 9}, 0};
static union { char small; i64 large; } padded = {.small = 3};
double reals[300] = {[1] = 0.5, [299] = -2};
long double extended = 1.25L;
int numbers[4] = {10, 20, 30, 40}, *inner = &numbers[2];
__UINTPTR_TYPE__ tagged = (__UINTPTR_TYPE__)&numbers[1] + 1;

int original(void) { return 17; }
int other_name(void) __attribute__((alias("original")));
extern int other_numbers[4] __attribute__((alias("numbers")));
int absent(void) __attribute__((weak));
extern int absent_number __attribute__((weak));

__attribute__((constructor)) static void last_to_start(void) { report(3); }
__attribute__((constructor(200))) static void next_to_start(void) { report(2); }
__attribute__((constructor(101))) static void first_to_start(void) { report(1); }
__attribute__((destructor(101))) static void last_to_end(void) { report(7); }
__attribute__((destructor)) static void next_to_end(void) { report(6); }
__attribute__((destructor)) static void first_to_end(void) { report(5); }

int main(void) {
  const struct link *link = OPAQUE(&first);
  report(link->next->weights[2]), report(link->next->next->weights[1]), report(*link->label);
  report(OPAQUE(&padded)->small);
  report_double(reals[OPAQUE(1)] + reals[OPAQUE(299)] + reals[OPAQUE(150)] + (double)extended);
  report(inner[-1]), report(*(int *)(tagged & ~(__UINTPTR_TYPE__)3));
  report(other_name()), report(other_numbers[3]);
  report(absent ? absent() : 0), report(&absent_number == 0);
  report((char *)&numbers[3] - (char *)numbers), report((unsigned char)(__UINTPTR_TYPE__)numbers & 3);
  return 0;
}
