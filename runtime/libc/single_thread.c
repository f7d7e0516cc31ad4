/* What <pthread.h> does for a program that never starts a second thread. */
#include "libc.h"

char __libc_single_threaded = 1;

enum mutex_kind { PLAIN, RECURSIVE, CHECKED };

/* `kind` is where glibc's static initializers put it. */
struct mutex {
    int depth;
    int unused[sizeof(void *) == 8 ? 3 : 2];
    enum mutex_kind kind;
};

int pthread_mutexattr_init(int *kind) {
    *kind = PLAIN;
    return 0;
}

int pthread_mutexattr_settype(int *kind, int value) {
    enum { LAST_KIND = 3 };
    if (!IS_BETWEEN(value, 0, LAST_KIND))
        return EINVAL;
    *kind = value;
    return 0;
}

int pthread_mutexattr_gettype(const int *kind, int *value) {
    *value = *kind;
    return 0;
}

int pthread_mutex_init(struct mutex *mutex, const int *kind) {
    *mutex = (struct mutex){.kind = kind ? *kind : PLAIN};
    return 0;
}

int pthread_mutex_destroy(struct mutex *mutex) {
    return mutex->depth ? EBUSY : 0;
}

static int try_lock(struct mutex *mutex) {
    if (mutex->depth && mutex->kind != RECURSIVE)
        return EBUSY;
    mutex->depth++;
    return 0;
}

int pthread_mutex_trylock(struct mutex *mutex) {
    return try_lock(mutex);
}

int pthread_mutex_lock(struct mutex *mutex) {
    if (!try_lock(mutex))
        return 0;
    if (mutex->kind != CHECKED)
        __everypath_unsupported("waiting forever for a mutex that the only thread holds");
    return EDEADLK;
}

int pthread_mutex_unlock(struct mutex *mutex) {
    if (!mutex->depth)
        return mutex->kind == RECURSIVE || mutex->kind == CHECKED ? EPERM : 0;
    mutex->depth--;
    return 0;
}

enum { WRITER = -1 };

int pthread_rwlock_init(int *readers, const void *attributes) {
    *readers = 0;
    return 0;
}

int pthread_rwlock_rdlock(int *readers) {
    if (*readers == WRITER)
        return EDEADLK;
    ++*readers;
    return 0;
}

int pthread_rwlock_wrlock(int *readers) {
    if (*readers == WRITER)
        return EDEADLK;
    if (*readers)
        __everypath_unsupported("waiting forever for a lock that the only thread holds");
    *readers = WRITER;
    return 0;
}

int pthread_rwlock_unlock(int *readers) {
    *readers = *readers > 0 ? *readers - 1 : 0;
    return 0;
}

int pthread_cond_init(void *condition, const void *attributes) {
    return 0;
}

#define NOBODY_WAITS(name)   \
    int name(void *object) { \
        return 0;            \
    }

NOBODY_WAITS(pthread_cond_signal)
NOBODY_WAITS(pthread_cond_broadcast)
NOBODY_WAITS(pthread_cond_destroy)
NOBODY_WAITS(pthread_rwlock_destroy)
NOBODY_WAITS(pthread_mutexattr_destroy)

int pthread_once(int *done, void (*function)(void)) {
    if (!*done) {
        function();
        *done = 1;
    }
    return 0;
}

static struct {
    int in_use;
    const void *value;
} keys[128];

/* The main thread's values are not destroyed at `exit`. */
int pthread_key_create(unsigned *key, void (*destructor)(void *)) {
    for (unsigned index = 0; index < COUNT_OF(keys); index++) {
        if (!keys[index].in_use) {
            keys[index].in_use = 1;
            *key = index;
            return 0;
        }
    }
    __everypath_unsupported("more than 128 pthread keys");
}

int pthread_key_delete(unsigned key) {
    if (key >= COUNT_OF(keys) || !keys[key].in_use)
        return EINVAL;
    keys[key].in_use = 0;
    keys[key].value = NULL;
    return 0;
}

const void *pthread_getspecific(unsigned key) {
    return key < COUNT_OF(keys) ? keys[key].value : NULL;
}

int pthread_setspecific(unsigned key, const void *value) {
    if (key >= COUNT_OF(keys) || !keys[key].in_use)
        return EINVAL;
    keys[key].value = value;
    return 0;
}

unsigned long pthread_self(void) {
    return (unsigned long)&__libc_single_threaded;
}

int pthread_equal(unsigned long first, unsigned long second) {
    return first == second;
}
