/* Locks and semaphores. They are the C library's own, so that ThreadSanitizer sees them. In its turn a thread only
 * tries, which cannot block. Who holds a lock is read from glibc's fields. */

/* A point in time. Without `time`, it never comes. */
struct limit {
    clockid_t clock;
    const struct timespec *time;
};

static int time_out(struct limit limit) {
    __everypath_pass_time_until(limit.clock, limit.time);
    return ETIMEDOUT;
}

/* The result is 0 if the thread now has the lock. */
#define TAKE(action, patience, try, wait)                               \
    ({                                                                  \
        int is_scheduled = begin_step(action), result = try;            \
        if (result && !is_scheduled && (patience) == WAITS)             \
            result = (begin_blocking(action), end_blocking(wait));      \
        check_outcome(result == 0, patience);                           \
        end_step();                                                     \
        result;                                                         \
    })

#define STEP(action, call)          \
    ({                              \
        begin_step(action);         \
        int result = call;          \
        end_step();                 \
        result;                     \
    })

static int kind_of(const pthread_mutex_t *mutex) {
    enum { DESTROYED = -1, KIND_BITS = 3 };
    if (mutex->__data.__kind == DESTROYED)
        misuse("the C library has this mutex as destroyed");
    return mutex->__data.__kind & KIND_BITS;
}

static int knows_its_holder(const pthread_mutex_t *mutex) {
    return kind_of(mutex) == PTHREAD_MUTEX_RECURSIVE || kind_of(mutex) == PTHREAD_MUTEX_ERRORCHECK;
}

static int holds(const pthread_mutex_t *mutex) {
    return mutex->__data.__owner == threads[own_number].id;
}

static int try_mutex(pthread_mutex_t *mutex) {
    kind_of(mutex);
    return pthread_mutex_trylock(mutex);
}

static int lock_mutex(pthread_mutex_t *mutex, enum patience patience) {
    if (knows_its_holder(mutex) && holds(mutex)) {
        if (kind_of(mutex) == PTHREAD_MUTEX_RECURSIVE)
            return pthread_mutex_lock(mutex);
        return patience == WAITS ? EDEADLK : EBUSY;
    }
    return TAKE(LOCK, patience, try_mutex(mutex), pthread_mutex_lock(mutex));
}

static int check_holder(const pthread_mutex_t *mutex) {
    if (!knows_its_holder(mutex) && !holds(mutex))
        misuse("the C library does not have this thread as the mutex's holder");
    return holds(mutex) ? 0 : EPERM;
}

int HOOK(pthread_mutex_lock)(pthread_mutex_t *mutex) { return lock_mutex(mutex, WAITS); }
int HOOK(pthread_mutex_trylock)(pthread_mutex_t *mutex) { return lock_mutex(mutex, TRIES); }

int HOOK(pthread_mutex_clocklock)(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
    if (knows_its_holder(mutex) && holds(mutex))
        return lock_mutex(mutex, WAITS);
    return lock_mutex(mutex, TRIES) ? time_out((struct limit){clock, time}) : 0;
}

int HOOK(pthread_mutex_timedlock)(pthread_mutex_t *mutex, const struct timespec *time) {
    return HOOK(pthread_mutex_clocklock)(mutex, CLOCK_REALTIME, time);
}

int HOOK(pthread_mutex_unlock)(pthread_mutex_t *mutex) {
    if (check_holder(mutex))
        return EPERM;
    if (kind_of(mutex) == PTHREAD_MUTEX_RECURSIVE && mutex->__data.__count > 1)
        return pthread_mutex_unlock(mutex);
    return STEP(UNLOCK, pthread_mutex_unlock(mutex));
}

int HOOK(pthread_mutex_destroy)(pthread_mutex_t *mutex) {
    kind_of(mutex);
    begin_step(DESTROY);
    if (pthread_mutex_destroy(mutex) == EBUSY)
        misuse("pthread_mutex_destroy returns EBUSY");
    end_step();
    return 0;
}

static _Thread_local unsigned spin_locks_held, read_locks_held;

static int lock_spinning(pthread_spinlock_t *lock, enum patience patience) {
    int error = TAKE(LOCK, patience, pthread_spin_trylock(lock), pthread_spin_lock(lock));
    spin_locks_held += !error;
    return error;
}

int HOOK(pthread_spin_lock)(pthread_spinlock_t *lock) { return lock_spinning(lock, WAITS); }
int HOOK(pthread_spin_trylock)(pthread_spinlock_t *lock) { return lock_spinning(lock, TRIES); }

int HOOK(pthread_spin_unlock)(pthread_spinlock_t *lock) {
    if (!spin_locks_held--)
        misuse("this thread holds no spin lock");
    return STEP(UNLOCK, pthread_spin_unlock(lock));
}

int HOOK(pthread_spin_destroy)(pthread_spinlock_t *lock) {
    begin_step(DESTROY);
    if (pthread_spin_trylock(lock))
        misuse("the spin lock is held as it is destroyed");
    pthread_spin_unlock(lock);
    pthread_spin_destroy(lock);
    end_step();
    return 0;
}

static int is_writer(const pthread_rwlock_t *lock) {
    return lock->__data.__cur_writer == threads[own_number].id;
}

static int lock_for_reading(pthread_rwlock_t *lock, enum patience patience) {
    int error = TAKE(READ_LOCK, patience, pthread_rwlock_tryrdlock(lock), pthread_rwlock_rdlock(lock));
    read_locks_held += !error;
    return error;
}

static int lock_for_writing(pthread_rwlock_t *lock, enum patience patience) {
    return TAKE(LOCK, patience, pthread_rwlock_trywrlock(lock), pthread_rwlock_wrlock(lock));
}

int HOOK(pthread_rwlock_rdlock)(pthread_rwlock_t *lock) { return is_writer(lock) ? EDEADLK : lock_for_reading(lock, WAITS); }
int HOOK(pthread_rwlock_wrlock)(pthread_rwlock_t *lock) { return is_writer(lock) ? EDEADLK : lock_for_writing(lock, WAITS); }
int HOOK(pthread_rwlock_tryrdlock)(pthread_rwlock_t *lock) { return lock_for_reading(lock, TRIES); }
int HOOK(pthread_rwlock_trywrlock)(pthread_rwlock_t *lock) { return lock_for_writing(lock, TRIES); }

int HOOK(pthread_rwlock_timedrdlock)(pthread_rwlock_t *lock, const struct timespec *time) {
    return is_writer(lock) ? EDEADLK : lock_for_reading(lock, TRIES) ? time_out((struct limit){CLOCK_REALTIME, time}) : 0;
}

int HOOK(pthread_rwlock_timedwrlock)(pthread_rwlock_t *lock, const struct timespec *time) {
    return is_writer(lock) ? EDEADLK : lock_for_writing(lock, TRIES) ? time_out((struct limit){CLOCK_REALTIME, time}) : 0;
}

int HOOK(pthread_rwlock_unlock)(pthread_rwlock_t *lock) {
    if (!is_writer(lock) && !read_locks_held--)
        misuse("this thread is neither a reader nor the lock's writer");
    return STEP(UNLOCK, pthread_rwlock_unlock(lock));
}

int HOOK(pthread_rwlock_destroy)(pthread_rwlock_t *lock) {
    enum { WRITE_LOCKED = 2, ONE_READER = 8 };
    begin_step(DESTROY);
    if (lock->__data.__readers & WRITE_LOCKED || lock->__data.__readers >= ONE_READER)
        misuse("the C library has this lock as held");
    pthread_rwlock_destroy(lock);
    end_step();
    return 0;
}

static int fail(int error) {
    errno = error;
    return -1;
}

static int take_semaphore(sem_t *semaphore, enum patience patience) {
    int saved_errno = errno, result = TAKE(SEMAPHORE_WAIT, patience, sem_trywait(semaphore), sem_wait(semaphore));
    errno = saved_errno;
    return result;
}

int HOOK(sem_wait)(sem_t *semaphore) { return take_semaphore(semaphore, WAITS); }
int HOOK(sem_trywait)(sem_t *semaphore) { return take_semaphore(semaphore, TRIES) ? fail(EAGAIN) : 0; }
int HOOK(sem_post)(sem_t *semaphore) { return STEP(SEMAPHORE_POST, sem_post(semaphore)); }
int HOOK(sem_getvalue)(sem_t *semaphore, int *value) { return STEP(SEMAPHORE_READ, sem_getvalue(semaphore, value)); }

int HOOK(sem_timedwait)(sem_t *semaphore, const struct timespec *time) {
    return take_semaphore(semaphore, TRIES) ? fail(time_out((struct limit){CLOCK_REALTIME, time})) : 0;
}
