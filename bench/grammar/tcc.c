/* Compiles C to an object in memory, which is neither written nor run. */
#include <semaphore.h>

#define READS_FOR_ITSELF
#include "libtcc.h"
#include "subject.h"

static TCCState *state;

/* tcc locks its globals, and there is only one thread. */
int sem_init(sem_t *lock, int is_shared, unsigned value) { return 0; }
int sem_wait(sem_t *lock) { return 0; }
int sem_post(sem_t *lock) { return 0; }

static void ignore(void *unused, const char *message) {}

static void prepare(void) {
    state = tcc_new();
    tcc_set_error_func(state, NULL, ignore);
    tcc_set_options(state, "-nostdinc -nostdlib");
    tcc_set_output_type(state, TCC_OUTPUT_OBJ);
}

static int accepts(const char *text, size_t size) {
    return text ? tcc_compile_string(state, text) == 0 : tcc_add_file(state, "-") == 0;
}

static void release(void) {
    tcc_delete(state);
}
