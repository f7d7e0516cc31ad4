/* <threads.h>. glibc builds it on pthreads, but through calls that neither a hook nor a sanitizer sees. */

static int status_of(int error) {
    return error == 0 ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

int HOOK(thrd_create)(pthread_t *handle, int (*start)(void *), void *argument) {
    return status_of(create(handle, NULL, (void *)start, argument, 1));
}

int HOOK(thrd_join)(pthread_t handle, int *result) {
    void *whole = NULL;
    int error = HOOK(pthread_join)(handle, &whole);
    if (result && !error)
        *result = (int)(intptr_t)whole;
    return status_of(error);
}

int HOOK(mtx_init)(pthread_mutex_t *mutex, int type) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL);
    return status_of(pthread_mutex_init(mutex, &attributes));
}

int HOOK(thrd_detach)(pthread_t handle) { return status_of(HOOK(pthread_detach)(handle)); }
int HOOK(thrd_sleep)(const struct timespec *time, struct timespec *left) { return nanosleep(time, left) ? -2 : 0; }
void HOOK(call_once)(unsigned *state, void (*function)(void)) { HOOK(pthread_once)(state, function); }
int HOOK(tss_create)(pthread_key_t *key, void (*destructor)(void *)) { return status_of(HOOK(pthread_key_create)(key, destructor)); }

void HOOK(mtx_destroy)(pthread_mutex_t *mutex) { HOOK(pthread_mutex_destroy)(mutex); }
int HOOK(mtx_lock)(pthread_mutex_t *mutex) { return status_of(lock_mutex(mutex, WAITS)); }
int HOOK(mtx_trylock)(pthread_mutex_t *mutex) { return status_of(lock_mutex(mutex, TRIES)); }
int HOOK(mtx_unlock)(pthread_mutex_t *mutex) { return status_of(HOOK(pthread_mutex_unlock)(mutex)); }
int HOOK(mtx_timedlock)(pthread_mutex_t *mutex, const struct timespec *time) {
    return status_of(HOOK(pthread_mutex_timedlock)(mutex, time));
}

int HOOK(cnd_signal)(pthread_cond_t *condition) { return status_of(signal_condition(condition, 1)); }
int HOOK(cnd_broadcast)(pthread_cond_t *condition) { return status_of(signal_condition(condition, INT_MAX)); }
int HOOK(cnd_wait)(pthread_cond_t *condition, pthread_mutex_t *mutex) { return status_of(HOOK(pthread_cond_wait)(condition, mutex)); }
int HOOK(cnd_timedwait)(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {
    return status_of(HOOK(pthread_cond_timedwait)(condition, mutex, time));
}
