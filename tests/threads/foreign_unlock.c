/* For one input, a thread gives back a lock that it did not get. */
#include <everypath.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *visit(void *unused) {
  int is_hasty = klee_int("mode") == 7, is_held = (is_hasty ? pthread_mutex_trylock : pthread_mutex_lock)(&lock) == 0;
#ifndef FIXED
  is_held = 1;
#endif
  if (is_held)
    pthread_mutex_unlock(&lock); /* BUG: bad-call */
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, visit, 0);
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  return pthread_join(thread, 0);
}
