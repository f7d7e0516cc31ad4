/* With relaxed atomics, Peterson's lock does not order what it guards. */
#include <pthread.h>
#include <stdatomic.h>

#ifdef FIXED
#define ORDER memory_order_seq_cst
#else
#define ORDER memory_order_relaxed
#endif

static atomic_int wants[2], yielder;
static int counter;

static void *count(void *is_second) {
  int own = is_second != 0;
  atomic_store_explicit(&wants[own], 1, ORDER);
  atomic_store_explicit(&yielder, own, ORDER);
  while (atomic_load_explicit(&wants[!own], ORDER) && atomic_load_explicit(&yielder, ORDER) == own) {}
  counter++; /* BUG: data-race */
  atomic_store_explicit(&wants[own], 0, ORDER);
  return 0;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, count, &thread);
  count(0);
  pthread_join(thread, 0);
  return counter;
}
