/* Interrupt handlers. The engine stops the program before each access that one could notice or change. */
#include "world.h"

int atexit(void (*function)(void));

enum { MOST_HANDLERS = 128, WORD = sizeof(uintptr_t), WIDEST_ACCESS = 64 };

static struct handler {
    void (*run)(void);
    const char *name;
    int priority, is_masked, is_pending;
} handlers[MOST_HANDLERS];

static int handler_count, are_all_masked;
static const struct handler *running;

/* Over the whole path. */
static unsigned *fired;

static int is_enabled(const struct handler *handler) {
    return !handler->is_masked && (!running || handler->priority < running->priority);
}

/* Says whether an enabled handler has become pending. */
static int raise_one(void) {
    struct handler *able[MOST_HANDLERS];
    unsigned count = 0;
    for (int index = 0; index < handler_count && *fired < world.interrupts; index++)
        if (is_enabled(&handlers[index]) && !handlers[index].is_pending)
            able[count++] = &handlers[index];
    unsigned chosen = everypath_choose(count + 1);
    if (!chosen)
        return 0;
    ++*fired;
    able[chosen - 1]->is_pending = 1;
    everypath_fault(EVERYPATH_OUTSIDE, own_node, "interrupt %s", able[chosen - 1]->name);
    return 1;
}

static struct handler *most_urgent(void) {
    struct handler *best = NULL;
    for (struct handler *one = handlers; one < handlers + handler_count; one++)
        if (one->is_pending && is_enabled(one) && (!best || one->priority < best->priority))
            best = one;
    return best;
}

static void run_pending(void) {
    for (struct handler *handler; !are_all_masked && (handler = most_urgent());) {
        const struct handler *interrupted = running;
        handler->is_pending = 0;
        running = handler;
        __everypath_work_as_model(0);
        handler->run();
        __everypath_work_as_model(1);
        running = interrupted;
        everypath_event(own_node, own_node, "%s returns", handler->name);
    }
}

static int offer(void) {
    int was_model = __everypath_work_as_model(1), has_fired = 0;
    for (; !are_all_masked && fired && *fired < world.interrupts && raise_one(); has_fired = 1)
        run_pending();
    __everypath_work_as_model(was_model);
    return has_fired;
}

/* What is wider than a word is read and written one word at a time, from the lowest. */
static void on_shared_access(const struct everypath_access *access) {
    offer();
    if (access->size <= WORD || access->size > WIDEST_ACCESS || are_all_masked || *fired == world.interrupts)
        return;
    char *place = access->address, before[WIDEST_ACCESS], after[WIDEST_ACCESS];
    size_t size = access->size;
    memcpy(before, place, size);
    if (access->is_write) {
        everypath_let_access();
        memcpy(after, place, size);
        memcpy(place + WORD, before + WORD, size - WORD);
    }
    for (size_t at = WORD; at < size; at += WORD) {
        size_t length = size - at < WORD ? size - at : WORD;
        offer();
        if (access->is_write)
            memcpy(place + at, after + at, length);
        else
            memcpy(before + at, place + at, length);
    }
    if (!access->is_write) {
        memcpy(after, place, size);
        memcpy(place, before, size);
        everypath_let_access();
        memcpy(place, after, size);
    }
}

static void offer_at_exit(void) {
    offer();
}

static struct handler *find_handler(void (*run)(void)) {
    struct handler *handler = handlers;
    while (handler < handlers + handler_count && handler->run != run)
        handler++;
    return handler;
}

void everypath_interrupt(void (*run)(void), int priority, const char *name) {
    int was_model = __everypath_work_as_model(1);
    if (!fired) {
        fired = shared_by_name("interrupts", sizeof *fired);
        offer_interrupts = offer;
        atexit(offer_at_exit);
        assume_budget("a path has at most # interrupt$ (--interrupts)", world.interrupts);
        __everypath_watch_sharing(on_shared_access);
    }
    struct handler *handler = find_handler(run);
    if (handler == handlers + MOST_HANDLERS)
        __everypath_unsupported("more than 128 interrupt handlers");
    if (handler == handlers + handler_count)
        handlers[handler_count++] = (struct handler){.run = run, .name = string_duplicate(name)};
    else
        offer();
    handler->priority = priority;
    __everypath_share((const void *)run);
    __everypath_work_as_model(was_model);
}

/* Whatever could come before a mask is set has its last chance. */
static int change_mask(int *mask, int is_masked) {
    int was_model = __everypath_work_as_model(1);
    if (is_masked && !*mask)
        offer();
    int was_masked = *mask;
    *mask = is_masked ? 1 : 0;
    run_pending();
    __everypath_work_as_model(was_model);
    return was_masked;
}

int everypath_mask_interrupt(void (*run)(void), int is_masked) {
    struct handler *handler = find_handler(run);
    if (handler == handlers + handler_count)
        __everypath_unsupported("a mask for a function that is not an interrupt handler");
    return change_mask(&handler->is_masked, is_masked);
}

int everypath_mask_all_interrupts(int are_masked) {
    return change_mask(&are_all_masked, are_masked);
}

void everypath_wait_for_interrupt(void) {
    int was_model = __everypath_work_as_model(1);
    offer();
    if (!most_urgent() && !(fired && raise_one())) {
        everypath_event(own_node, own_node, "sleeps, and no interrupt comes");
        everypath_halt();
    }
    run_pending();
    __everypath_work_as_model(was_model);
}
