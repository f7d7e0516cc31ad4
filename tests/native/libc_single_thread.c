/* Locks and keys in a program with one thread, and other state that such a program starts with. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <grp.h>
#include <math.h>
#include <pthread.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "generate.h"

static void use_mutex(pthread_mutex_t *mutex, int may_wait) {
    for (int round = 0, is_locked = 0; round < 40; round++) {
        /* Only a mutex that checks may be unlocked when it is free. */
        is_locked = below(2) || !(may_wait || is_locked);
        if (is_locked)
            printf("%d ", may_wait && below(2) ? pthread_mutex_lock(mutex) : pthread_mutex_trylock(mutex));
        else
            printf("%d ", pthread_mutex_unlock(mutex));
    }
    puts("");
}

static void greet(void) {
    puts("once");
}

int main(void) {
    pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER, recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, checked;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&checked, &attributes);
    use_mutex(&plain, 0);
    use_mutex(&recursive, 1);
    use_mutex(&checked, 1);

    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    printf("%d ", pthread_rwlock_wrlock(&lock));
    printf("%d ", pthread_rwlock_rdlock(&lock));
    printf("%d ", pthread_rwlock_unlock(&lock));
    printf("%d\n", pthread_rwlock_rdlock(&lock));

    pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, greet);
    pthread_once(&once, greet);
    pthread_key_t key;
    pthread_key_create(&key, NULL);
    pthread_setspecific(key, "kept");
    puts(pthread_getspecific(key));
    pthread_key_delete(key);
    printf("%d %d\n", pthread_setspecific(key, ""), pthread_equal(pthread_self(), pthread_self()));

    setenv("TZ", "UTC0", 1);
    tzset();
    printf("%s %s %ld %d %d\n", tzname[0], tzname[1], timezone, daylight, fegetround() == FE_TONEAREST);
    printf("%d %d\n", getpwnam("") == NULL, getgrnam(":") == NULL);
    for (int round = 0; round < 20; round++) {
        long double x = below(1000) / 64.0L - 2;
        errno = 0;
        printf("%.9Lg %.9Lg %.9Lg ", sinl(x), powl(x, 3), expl(x));
        printf("%d\n", errno);
    }
    return 0;
}
