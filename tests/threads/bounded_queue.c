/* A consumer that has woken does not look again whether the queue has an item. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#ifdef FIXED
#define UNTIL_NOT while
#else
#define UNTIL_NOT if
#endif

enum { CAPACITY = 1, ITEMS = 2 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER, has_item = PTHREAD_COND_INITIALIZER;
static int items[CAPACITY], count;

static void *consume(void *unused) {
  for (int taken = 0; taken < ITEMS; taken++) {
    pthread_mutex_lock(&lock);
    UNTIL_NOT (count == 0)
      pthread_cond_wait(&has_item, &lock);
    assert(count > 0); /* BUG: assertion */
    printf("%d\n", items[--count]);
    pthread_cond_signal(&has_room);
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t consumer;
  pthread_create(&consumer, 0, consume, 0);
  for (int item = 0; item < ITEMS; item++) {
    pthread_mutex_lock(&lock);
    while (count == CAPACITY)
      pthread_cond_wait(&has_room, &lock);
    items[count++] = item;
    pthread_cond_signal(&has_item);
    pthread_mutex_unlock(&lock);
  }
  return pthread_join(consumer, 0);
}
