/* The flag is tested outside the lock, so the signal can come between the test and the wait. */
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_int is_ready;

static void *prepare(void *unused) {
  pthread_mutex_lock(&lock);
  is_ready = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, prepare, 0);
  while (!is_ready) {
    pthread_mutex_lock(&lock);
#ifdef FIXED
    if (!is_ready)
#endif
      pthread_cond_wait(&changed, &lock); /* BUG: deadlock */
    pthread_mutex_unlock(&lock);
  }
  return pthread_join(thread, 0);
}
