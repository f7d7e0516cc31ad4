/* zstd's thread pool: each job that was added runs once, and has run when the pool says so. */
#include <assert.h>
#include <everypath.h>

#include "pool.h"

enum { JOBS = 2 };

static void count(void *runs) {
    ++*(int *)runs;
}

int main(void) {
    int runs[JOBS] = {0};
    POOL_ctx *pool = POOL_create(1, klee_range(0, 2, "queue_size"));
    POOL_add(pool, count, &runs[0]);
    int was_added = POOL_tryAdd(pool, count, &runs[1]);
    POOL_joinJobs(pool);
    assert(runs[0] == 1 && runs[1] == was_added);
    POOL_free(pool);
    return 0;
}
