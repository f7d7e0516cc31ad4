/* Nine threads and thousands of operations, with a race whose first access is in the middle of them. */
#include <pthread.h>
#include <stdatomic.h>

enum { WORKERS = 8, ROUNDS = 400 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int is_done;
static int result;

static void work(int rounds) {
    for (int round = 0; round < rounds; round++) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
}

static void *worker(void *is_last) {
    if (is_last) {
        work(ROUNDS);
        result = 1;
        work(2 * ROUNDS);
        atomic_store_explicit(&is_done, 1, memory_order_relaxed);
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    for (int number = 1; number < WORKERS; number++) {
        pthread_create(&thread, 0, worker, 0);
        pthread_join(thread, 0);
    }
    pthread_create(&thread, 0, worker, &thread);
    while (!atomic_load(&is_done)) {}
    return result;
}
