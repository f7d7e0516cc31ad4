/* <threads.h>, on top of pthreads as in glibc. */
#include "threads.h"

enum { SUCCESS, BUSY, FAILURE, NO_MEMORY, TIMED_OUT };

int pthread_join(unsigned long, void **), pthread_detach(unsigned long), pthread_once(unsigned *, void (*)(void));
int pthread_mutex_init(struct mutex *, const int *), pthread_mutex_destroy(struct mutex *);
int pthread_mutex_timedlock(struct mutex *, const struct timespec *);
int pthread_cond_init(void *, const int *), pthread_cond_signal(void *), pthread_cond_broadcast(void *);
int pthread_cond_wait(void *, struct mutex *), pthread_cond_timedwait(void *, struct mutex *, const struct timespec *);
int pthread_key_create(unsigned *, void (*)(void *)), pthread_key_delete(unsigned), pthread_setspecific(unsigned, void *);
void *pthread_getspecific(unsigned);
_Noreturn void pthread_exit(void *);
int nanosleep(const struct timespec *, struct timespec *);

static int status_of(int error) {
    return error == 0 ? SUCCESS : error == EBUSY ? BUSY : error == ETIMEDOUT ? TIMED_OUT : FAILURE;
}

int thrd_join(unsigned long handle, int *result) {
    void *whole;
    int error = pthread_join(handle, &whole);
    if (result && !error)
        *result = (int)(long)whole;
    return status_of(error);
}

int mtx_init(struct mutex *mutex, int type) {
    enum { MTX_RECURSIVE = 1 };
    int kind = type & MTX_RECURSIVE;
    return status_of(pthread_mutex_init(mutex, &kind));
}

_Noreturn void thrd_exit(int result) { pthread_exit((void *)(long)result); }
int thrd_detach(unsigned long handle) { return status_of(pthread_detach(handle)); }
unsigned long thrd_current(void) { return own_handle(); }
int thrd_equal(unsigned long first, unsigned long second) { return first == second; }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left) ? -2 : 0; }
void thrd_yield(void) {}
void call_once(unsigned *state, void (*function)(void)) { pthread_once(state, function); }

void mtx_destroy(struct mutex *mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(struct mutex *mutex) { return status_of(lock_mutex(mutex, WAITS)); }
int mtx_trylock(struct mutex *mutex) { return status_of(lock_mutex(mutex, 0)); }
int mtx_timedlock(struct mutex *mutex, const struct timespec *time) { return status_of(pthread_mutex_timedlock(mutex, time)); }
int mtx_unlock(struct mutex *mutex) { return status_of(unlock_mutex(mutex)); }

int cnd_init(void *condition) { return status_of(pthread_cond_init(condition, NULL)); }
void cnd_destroy(void *condition) {}
int cnd_signal(void *condition) { return status_of(pthread_cond_signal(condition)); }
int cnd_broadcast(void *condition) { return status_of(pthread_cond_broadcast(condition)); }
int cnd_wait(void *condition, struct mutex *mutex) { return status_of(pthread_cond_wait(condition, mutex)); }
int cnd_timedwait(void *condition, struct mutex *mutex, const struct timespec *time) {
    return status_of(pthread_cond_timedwait(condition, mutex, time));
}

int tss_create(unsigned *key, void (*destructor)(void *)) { return status_of(pthread_key_create(key, destructor)); }
void tss_delete(unsigned key) { pthread_key_delete(key); }
void *tss_get(unsigned key) { return pthread_getspecific(key); }
int tss_set(unsigned key, void *value) { return status_of(pthread_setspecific(key, value)); }
