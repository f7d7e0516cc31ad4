/* The reader goes on without the lock when it cannot have it. */
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int value, seen;
static void *writer(void *unused) {
    pthread_mutex_lock(&lock);
    value = 1;
    pthread_mutex_unlock(&lock);
    return 0;
}
static void *reader(void *unused) {
    int is_locked = !pthread_mutex_trylock(&lock);
    seen = value;
    if (is_locked)
        pthread_mutex_unlock(&lock);
    return 0;
}
int main(void) {
    pthread_t one, two;
    pthread_create(&one, 0, writer, 0);
    pthread_create(&two, 0, reader, 0);
    pthread_join(one, 0);
    return pthread_join(two, 0);
}
