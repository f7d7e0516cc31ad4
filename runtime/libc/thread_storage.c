/* Values that each thread has of its own, and their destructors. */
#include "threads.h"

enum { MOST_KEYS = 128, DESTRUCTOR_ROUNDS = 4 };

/* A key is never used again, so no thread has a stale value for a new one. */
static struct {
    int is_live;
    void (*destructor)(void *);
} keys[MOST_KEYS];
static unsigned key_count;
static _Thread_local void *values[MOST_KEYS];
static _Thread_local unsigned value_count;

static void run_key_destructors(void) {
    for (int round = 0, is_due = 1; round < DESTRUCTOR_ROUNDS && is_due; round++) {
        is_due = 0;
        for (unsigned key = 0; key < value_count; key++) {
            void *value = values[key];
            values[key] = NULL;
            if (value && keys[key].is_live && keys[key].destructor) {
                keys[key].destructor(value);
                is_due = 1;
            }
        }
    }
}

int pthread_key_create(unsigned *key, void (*destructor)(void *)) {
    if (key_count == MOST_KEYS)
        __everypath_unsupported("more than 128 pthread keys");
    keys[key_count].is_live = 1;
    keys[key_count].destructor = destructor;
    *key = key_count++;
    return 0;
}

int pthread_key_delete(unsigned key) {
    if (key >= MOST_KEYS || !keys[key].is_live)
        return EINVAL;
    keys[key].is_live = 0;
    return 0;
}

void *pthread_getspecific(unsigned key) {
    return key < MOST_KEYS && keys[key].is_live ? values[key] : NULL;
}

int pthread_setspecific(unsigned key, void *value) {
    if (key >= MOST_KEYS || !keys[key].is_live)
        return EINVAL;
    values[key] = value;
    if (value_count <= key)
        value_count = key + 1;
    destroy_keys = run_key_destructors;
    return 0;
}

struct object {
    struct object *earlier;
    void (*destructor)(void *);
    void *address;
};

static _Thread_local struct object *objects;

static void run_object_destructors(void) {
    while (objects) {
        struct object object = *objects;
        free(objects);
        objects = object.earlier;
        object.destructor(object.address);
    }
}

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *address, void *library) {
    struct object *object = resize_block(NULL, sizeof *object);
    *object = (struct object){objects, destructor, address};
    objects = object;
    destroy_objects = run_object_destructors;
    return 0;
}
