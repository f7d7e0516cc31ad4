#include "common.h"

#define ORDER __ATOMIC_SEQ_CST

int number = 12;
unsigned natural = 5;
_Atomic double real = 1.5;
_Thread_local int mine = 4;

int main(void) {
  report(__atomic_fetch_add(&number, 3, ORDER));
  report(__atomic_fetch_sub(&number, 20, ORDER));
  report(__atomic_fetch_max(&number, 6, ORDER));
  report(__atomic_fetch_min(&number, -9, ORDER));
  report(__atomic_fetch_and(&number, 0x7e, ORDER));
  report(__atomic_fetch_nand(&number, 0x33, ORDER));
  report(__atomic_fetch_or(&number, 0x20, ORDER));
  report(__atomic_fetch_xor(&number, 0x55, ORDER));
  report(__atomic_exchange_n(&number, 8, ORDER));
  report(__atomic_fetch_max(&natural, -2u, ORDER));
  report(__atomic_fetch_min(&natural, 7u, ORDER));
  report(natural);
  __atomic_thread_fence(ORDER);

  int expected = 7;
  for (int i = 0; i < 2; i++) {
    report(__atomic_compare_exchange_n(&number, &expected, 99, 0, ORDER, ORDER));
    report(expected), report(__atomic_load_n(&number, ORDER));
  }
  real += 2;
  report_double(real);

  int first = 1, second = 2;
  __asm__ volatile("" : "+r"(first), "+m"(number), "+r"(second) : "r"(expected) : "memory");
  report(first), report(second);
  mine += second;
  return mine;
}
