/* Each kind of call once. What it prints does not depend on the schedule. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define SHOW(value) printf("%s: %ld\n", #value, (long)(value))

static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_spinlock_t spin;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t is_done;
static mtx_t standard;
static atomic_uint futex_word;
static _Thread_local int own = 5;
static int shared, starts;

static void with_a_thread(void *(*other)(void *), void (*meanwhile)(void)) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, other, 0);
  if (meanwhile)
    meanwhile();
  pthread_join(thread, &result);
  SHOW(result);
}

static struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return time;
}

static void *use_locks(void *unused) {
  struct timespec time = soon();
  SHOW(pthread_mutex_trylock(&recursive));
  SHOW(pthread_mutex_timedlock(&recursive, &time));
  SHOW(pthread_mutex_unlock(&checking));
  SHOW(pthread_mutex_lock(&checking));
  SHOW(pthread_mutex_lock(&checking));
  SHOW(pthread_mutex_unlock(&checking));
  SHOW(pthread_rwlock_trywrlock(&table));
  SHOW(pthread_rwlock_rdlock(&table));
  SHOW(pthread_rwlock_unlock(&table));
  SHOW(pthread_spin_lock(&spin));
  SHOW(pthread_spin_trylock(&spin));
  SHOW(pthread_spin_unlock(&spin));
  return unused;
}

static void say(void *text) {
  pthread_mutex_lock(&checking);
  puts(text);
  pthread_mutex_unlock(&checking);
}

static void start(void) { starts++; }

static void *leave_early(void *unused) {
  own++;
  errno = EDOM;
  pthread_once(&once, start);
  pthread_setspecific(key, "the key's destructor");
  pthread_cleanup_push(say, "the cleanup handler");
  pthread_exit((void *)(long)own);
  pthread_cleanup_pop(0);
  return unused;
}

static void meet(void) { pthread_barrier_wait(&barrier); }

static void *write_and_meet(void *unused) {
  shared = 1;
  meet();
  return unused;
}

static void meet_and_read(void) {
  meet();
  SHOW(shared);
}

static void *open_futex(void *unused) {
  futex_word = 1;
  syscall(SYS_futex, &futex_word, FUTEX_WAKE_PRIVATE, 1);
  return unused;
}

static void await_futex(void) {
  if (!futex_word)
    syscall(SYS_futex, &futex_word, FUTEX_WAIT_PRIVATE, 0, NULL);
}

static int add(void *amount) {
  mtx_lock(&standard);
  shared += *(int *)amount;
  mtx_unlock(&standard);
  return -3;
}

static void *post(void *unused) {
  shared++;
  sem_post(&is_done);
  return unused;
}

int main(void) {
  pthread_spin_init(&spin, 0);
  pthread_mutex_lock(&recursive);
  pthread_mutex_lock(&recursive);
  pthread_rwlock_rdlock(&table);
  with_a_thread(use_locks, 0);
  SHOW(pthread_mutex_unlock(&recursive));
  SHOW(pthread_mutex_unlock(&recursive));
  SHOW(pthread_mutex_unlock(&recursive));
  pthread_rwlock_unlock(&table);
  SHOW(pthread_rwlock_destroy(&table));

  pthread_key_create(&key, say);
  errno = 0;
  with_a_thread(leave_early, 0);
  SHOW(errno == EDOM);
  pthread_once(&once, start);
  SHOW(own + starts);

  pthread_barrier_init(&barrier, 0, 2);
  with_a_thread(write_and_meet, meet_and_read);
  with_a_thread(open_futex, await_futex);

  thrd_t standard_thread;
  int amount = 10, result;
  mtx_init(&standard, mtx_plain);
  thrd_create(&standard_thread, add, &amount);
  thrd_join(standard_thread, &result);
  mtx_destroy(&standard);
  SHOW(result);

  struct timespec time = soon();
  pthread_mutex_lock(&checking);
  while (pthread_cond_timedwait(&never, &checking, &time) != ETIMEDOUT) {}
  pthread_mutex_unlock(&checking);

  pthread_t detached;
  sem_init(&is_done, 0, 0);
  SHOW(sem_trywait(&is_done));
  pthread_create(&detached, 0, post, 0);
  pthread_detach(detached);
  sem_wait(&is_done);
  SHOW(shared);
  pthread_exit(0);
}
