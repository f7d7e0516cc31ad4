/* Three threads take turns at a lock. One input and some orders lead to a race, and others to a failed assertion. */
#include <assert.h>
#include <everypath.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned char inputs[3];
static int order, unguarded;

static void *work(void *argument) {
  long self = (long)argument;
  pthread_mutex_lock(&lock);
  int before = order;
  order = order * 4 + self + 1;
  pthread_mutex_unlock(&lock);
  if (inputs[self] == 7 && before < 4)
    unguarded++;
  return 0;
}

int main(void) {
  pthread_t threads[3];
  klee_make_symbolic(inputs, sizeof inputs, "inputs");
  for (long i = 0; i < 3; i++)
    pthread_create(&threads[i], 0, work, (void *)i);
  for (int i = 0; i < 3; i++)
    pthread_join(threads[i], 0);
  assert(order != 3 * 16 + 1 * 4 + 2);
  return 0;
}
