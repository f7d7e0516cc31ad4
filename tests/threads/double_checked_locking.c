/* The first check takes no lock, so only its ordering can make the settings visible. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#ifdef FIXED
#define FIRST_CHECK memory_order_acquire
#else
#define FIRST_CHECK memory_order_relaxed
#endif

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int settings;
static int *_Atomic shared;

static void *print_settings(void *unused) {
  int *found = atomic_load_explicit(&shared, FIRST_CHECK);
  if (!found) {
    pthread_mutex_lock(&lock);
    found = atomic_load_explicit(&shared, memory_order_relaxed);
    if (!found) {
      settings = 42; /* BUG: data-race */
      atomic_store_explicit(&shared, found = &settings, memory_order_release);
    }
    pthread_mutex_unlock(&lock);
  }
  printf("%d\n", *found);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, print_settings, 0);
  print_settings(0);
  return pthread_join(thread, 0);
}
