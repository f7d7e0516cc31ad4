/* A relaxed flag passes a message only between two fences. */
#include <pthread.h>
#include <stdatomic.h>

static atomic_int is_sent;
static int message;

static void *send(void *unused) {
  message = 7; /* BUG: data-race */
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&is_sent, 1, memory_order_relaxed);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, send, 0);
  while (!atomic_load_explicit(&is_sent, memory_order_relaxed)) {}
#ifdef FIXED
  atomic_thread_fence(memory_order_acquire);
#endif
  int received = message;
  pthread_join(thread, 0);
  return received;
}
