/* Storage that outlasts a restart, and the loss of power while it is written. */
#include "world.h"

struct storage {
    struct storage *earlier;
    void *start;
    size_t size;
    const char *name;
    /* The bytes at the last restart, and then one that says whether there was one. */
    char *saved;
};

static struct storage *latest_storage;

static void save_all(void) {
    for (struct storage *storage = latest_storage; storage; storage = storage->earlier) {
        memcpy(storage->saved, storage->start, storage->size);
        storage->saved[storage->size] = 1;
    }
}

/* The bytes go in from the first to the last. A cut beside a byte that keeps its value is no new case. */
static _Noreturn void tear(const struct everypath_access *access) {
    const struct storage *storage = access->context;
    char *bytes = access->address, *old = __everypath_shared_allocate(access->size);
    memcpy(old, bytes, access->size);
    everypath_let_access();
    size_t written = 0;
    while (written < access->size &&
           (__everypath_is_same_byte(old + written, bytes + written) || everypath_choose(2)))
        written++;
    memcpy(bytes + written, old + written, access->size - written);
    __everypath_shared_free(old);
    everypath_fault(EVERYPATH_OUTSIDE, own_node, "power is lost after %u of %u bytes written at %s+%d", written,
                    access->size, storage->name, bytes - (char *)storage->start);
    everypath_restart();
}

static void on_write(const struct everypath_access *access) {
    if (node_calls)
        node_calls->may_reboot();
    if (!world.power_losses)
        return;
    static unsigned *losses;
    if (!losses)
        losses = shared_by_name("power losses", sizeof *losses);
    if (*losses < world.power_losses && everypath_choose(2)) {
        ++*losses;
        tear(access);
    }
}

void everypath_persistent(volatile void *start, size_t size, const char *name) {
    int was_model = __everypath_work_as_model(1);
    char *saved = kept_by_node(name, size + 1);
    struct storage *storage = latest_storage;
    while (storage && storage->saved != saved)
        storage = storage->earlier;
    if (storage && storage->start != start)
        __everypath_unsupported("one name for two places of persistent storage");
    if (!storage) {
        storage = resize_block(NULL, sizeof *storage);
        *storage = (struct storage){latest_storage, (void *)start, size, string_duplicate(name), saved};
        latest_storage = storage;
        save_persistent = save_all;
        if (saved[size])
            memcpy(storage->start, saved, size);
        if (world.power_losses)
            assume_budget("power is lost at most # time$ (--power-loss), and a torn write has its first bytes new "
                          "and the rest old",
                          world.power_losses);
        if (world.power_losses || world.reboots)
            __everypath_watch(start, size, EVERYPATH_WRITES, on_write, storage);
    }
    __everypath_work_as_model(was_model);
}
