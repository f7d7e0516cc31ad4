/* Mutexes and read-write locks. The low half of a lock's word is its holder's handle, and the high half counts readers. */
#include "threads.h"

enum mutex_kind { DESTROYED = -1, PLAIN, RECURSIVE, CHECKED, ADAPTIVE };
enum { HOLDER = 0xffff, ONE_READER = 1 << 16 };

/* `kind` is where glibc's static initializers put it. */
struct mutex {
    unsigned word;
    int extra_depth;
    int unused[sizeof(void *) == 8 ? 2 : 1];
    enum mutex_kind kind;
};

static int holds(const unsigned *word) {
    return (__everypath_thread_peek(word) & HOLDER) == own_handle();
}

static enum mutex_kind kind_of(const struct mutex *mutex) {
    if (mutex->kind == DESTROYED)
        misuse("this mutex was destroyed");
    return mutex->kind;
}

int pthread_mutexattr_init(int *kind) {
    *kind = PLAIN;
    return 0;
}

int pthread_mutexattr_destroy(int *kind) {
    return 0;
}

int pthread_mutexattr_settype(int *kind, int value) {
    if (!IS_BETWEEN(value, PLAIN, ADAPTIVE))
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
    kind_of(mutex);
    if (change_word(&mutex->word, DESTROY, ALL_BITS, 0, 0))
        misuse("destroying a mutex that is locked");
    mutex->kind = DESTROYED;
    return 0;
}

int lock_mutex(struct mutex *mutex, unsigned flags) {
    enum mutex_kind kind = kind_of(mutex);
    if (kind == RECURSIVE && holds(&mutex->word)) {
        mutex->extra_depth++;
        return 0;
    }
    if (kind == CHECKED && holds(&mutex->word))
        return flags & WAITS ? EDEADLK : EBUSY;
    return change_word(&mutex->word, LOCK, ALL_BITS, flags | ACQUIRES, own_handle()) ? EBUSY : 0;
}

int check_holder(const struct mutex *mutex, const char *otherwise) {
    enum mutex_kind kind = kind_of(mutex);
    if (holds(&mutex->word))
        return 0;
    if (kind != RECURSIVE && kind != CHECKED)
        misuse(otherwise);
    return EPERM;
}

int unlock_mutex(struct mutex *mutex) {
    if (check_holder(mutex, "unlocking a mutex that this thread does not hold"))
        return EPERM;
    if (mutex->extra_depth)
        mutex->extra_depth--;
    else
        change_word(&mutex->word, UNLOCK, 0, RELEASES, -own_handle());
    return 0;
}

int pthread_mutex_lock(struct mutex *mutex) {
    return lock_mutex(mutex, WAITS);
}

int pthread_mutex_trylock(struct mutex *mutex) {
    return lock_mutex(mutex, 0);
}

static int lock_until(struct mutex *mutex, struct limit limit) {
    enum mutex_kind kind = kind_of(mutex);
    if ((kind == RECURSIVE || kind == CHECKED) && holds(&mutex->word))
        return lock_mutex(mutex, WAITS);
    return lock_mutex(mutex, flags_to_wait(limit)) ? time_out(limit) : 0;
}

int pthread_mutex_clocklock(struct mutex *mutex, int clock, const struct timespec *time) {
    return lock_until(mutex, (struct limit){clock, time});
}

int pthread_mutex_timedlock(struct mutex *mutex, const struct timespec *time) {
    return lock_until(mutex, (struct limit){0, time});
}

int pthread_mutex_unlock(struct mutex *mutex) {
    return unlock_mutex(mutex);
}

int pthread_spin_init(unsigned *word, int is_shared) {
    *word = 0;
    return 0;
}

int pthread_spin_lock(unsigned *word) {
    change_word(word, LOCK, ALL_BITS, WAITS | ACQUIRES, own_handle());
    return 0;
}

int pthread_spin_trylock(unsigned *word) {
    return change_word(word, LOCK, ALL_BITS, ACQUIRES, own_handle()) ? EBUSY : 0;
}

int pthread_spin_unlock(unsigned *word) {
    if (!holds(word))
        misuse("unlocking a spin lock that this thread does not hold");
    change_word(word, UNLOCK, 0, RELEASES, -own_handle());
    return 0;
}

static int destroy(unsigned *word) {
    if (change_word(word, DESTROY, ALL_BITS, 0, 0))
        misuse("destroying a lock that is held");
    return 0;
}

int pthread_spin_destroy(unsigned *word) {
    return destroy(word);
}

static _Thread_local unsigned read_locks_held;

int pthread_rwlock_init(unsigned *word, const void *attributes) {
    *word = 0;
    return 0;
}

int pthread_rwlock_destroy(unsigned *word) {
    return destroy(word);
}

static int lock_for_reading(unsigned *word, unsigned flags) {
    if (change_word(word, READ_LOCK, HOLDER, flags | ACQUIRES, ONE_READER) & HOLDER)
        return EBUSY;
    read_locks_held++;
    return 0;
}

static int lock_for_writing(unsigned *word, unsigned flags) {
    return change_word(word, LOCK, ALL_BITS, flags | ACQUIRES | ACQUIRES_FROM_READERS, own_handle()) ? EBUSY : 0;
}

#define LOCK_FUNCTIONS(kind, lock)                                                              \
    int pthread_rwlock_##kind(unsigned *word) {                                                 \
        return holds(word) ? EDEADLK : lock(word, WAITS);                                       \
    }                                                                                           \
    int pthread_rwlock_try##kind(unsigned *word) {                                              \
        return lock(word, 0);                                                                   \
    }                                                                                           \
    int pthread_rwlock_timed##kind(unsigned *word, const struct timespec *time) {               \
        struct limit limit = {0, time};                                                         \
        return holds(word) ? EDEADLK : lock(word, flags_to_wait(limit)) ? time_out(limit) : 0;  \
    }

LOCK_FUNCTIONS(rdlock, lock_for_reading)
LOCK_FUNCTIONS(wrlock, lock_for_writing)

int pthread_rwlock_unlock(unsigned *word) {
    if (holds(word)) {
        change_word(word, UNLOCK, 0, RELEASES, -own_handle());
        return 0;
    }
    if (!read_locks_held-- || change_word(word, UNLOCK, ~HOLDER, WANTS_SET | RELEASES_AS_A_READER, -ONE_READER) < ONE_READER)
        misuse("unlocking a read-write lock that this thread does not hold");
    return 0;
}

/* These stand in for the slow ways of Rust's locks, which first spin a hundred times. As nothing then sleeps, no word
 * has a bit for waiters. A writer sets the low 30 bits. */
enum { RUST_WRITER = (1 << 30) - 1, RUST_WRITER_BIT = 1 << 29 };

void __everypath_rust_lock(unsigned *word) {
    change_word(word, LOCK, ALL_BITS, WAITS | ACQUIRES, 1);
}

void __everypath_rust_read_lock(unsigned *word) {
    change_word(word, READ_LOCK, RUST_WRITER_BIT, WAITS | ACQUIRES, 1);
}

void __everypath_rust_write_lock(unsigned *word) {
    change_word(word, LOCK, ALL_BITS, WAITS | ACQUIRES, RUST_WRITER);
}
