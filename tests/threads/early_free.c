/* A worker says that it is done with a block, and uses it later. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static sem_t is_done, is_freed;

static void *work(void *block) {
#ifdef FIXED
  *(int *)block = 1;
#endif
  sem_post(&is_done);
  sem_wait(&is_freed);
#ifndef FIXED
  *(int *)block = 1; /* BUG: use-after-free */
#endif
  return 0;
}

int main(void) {
  pthread_t thread;
  int *block = malloc(sizeof *block);
  sem_init(&is_done, 0, 0);
  sem_init(&is_freed, 0, 0);
  pthread_create(&thread, 0, work, block);
  sem_wait(&is_done);
  free(block);
  sem_post(&is_freed);
  return pthread_join(thread, 0);
}
