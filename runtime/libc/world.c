/* The start and the restarts of a program among models, and the memory that outlasts them. */
#include "world.h"

__attribute__((weak)) const struct __everypath_world world = {
    .horizon_milliseconds = 3600 * 1000,
    .interrupts = 2,
    .hertz = {16000000, 16000000},
    .millivolts = {3300, 3300},
};

__attribute__((weak)) void __everypath_start_nodes(void) {}

const struct node_calls *node_calls;
int own_node, node_count = 1;
int (*offer_interrupts)(void);
void (*save_persistent)(void);
void (*miss_deadlines)(void);

/* The owners of blocks that are not nodes. */
enum { THE_PROGRAM = -1, THE_RUNTIME = -2 };

struct block {
    struct block *earlier;
    int owner;
    size_t size;
    void *bytes;
    char name[];
};

static struct block **latest_block;

/* A copy of this process that has not begun the program. */
static int pristine_process;

void __everypath_boot(void) {
    __everypath_begin_models(on_trap);
    latest_block = __everypath_shared_allocate(sizeof *latest_block);
    __everypath_start_nodes();
    __everypath_work_as_model(1);
    while (!(pristine_process = __everypath_fork())) {}
    if (node_calls)
        node_calls->after_start();
    if (world.describe_board)
        world.describe_board();
    __everypath_work_as_model(0);
}

static void *find_block(int owner, const char *name, size_t size) {
    int was_model = __everypath_work_as_model(1);
    struct block *block = *latest_block;
    while (block && (block->owner != owner || string_compare(block->name, name, SIZE_MAX)))
        block = block->earlier;
    if (!block) {
        size_t name_size = string_length(name, SIZE_MAX) + 1;
        block = __everypath_shared_allocate(sizeof *block + name_size);
        *block = (struct block){*latest_block, owner, size, __everypath_shared_allocate(size)};
        memcpy(block->name, name, name_size);
        *latest_block = block;
    }
    if (block->size != size)
        __everypath_unsupported("one name for shared or persistent memory of two sizes");
    __everypath_work_as_model(was_model);
    return block->bytes;
}

void *everypath_shared(const char *name, size_t size) {
    if (node_count > 1 && !world.tries_every_order)
        __everypath_assumes("nodes may use shared memory in any order with the same result");
    return find_block(THE_PROGRAM, name, size);
}

void *shared_by_name(const char *name, size_t size) {
    return find_block(THE_RUNTIME, name, size);
}

void *kept_by_node(const char *name, size_t size) {
    return find_block(own_node, name, size);
}

static unsigned *restarts(void) {
    return kept_by_node("\1restarts", sizeof(unsigned));
}

unsigned everypath_restarts(void) {
    return *restarts();
}

void everypath_restart(void) {
    __everypath_work_as_model(1);
    ++*restarts();
    if (save_persistent)
        save_persistent();
    if (node_calls)
        node_calls->before_restart();
    __everypath_end_process(pristine_process);
}

void everypath_halt(void) {
    __everypath_work_as_model(1);
    if (miss_deadlines)
        miss_deadlines();
    __everypath_buffer_output(BUFFER_NOTHING, 1);
    if (node_calls)
        node_calls->halt();
    __everypath_exit_at_once(0);
}

int everypath_node_id(void) {
    return own_node;
}

int everypath_node_count(void) {
    return node_count;
}

unsigned everypath_choose(unsigned count) {
    if (is_symbolic_int((int)count))
        count = (unsigned)fork_on_value((int)count, 0, 257);
    return count == 1 ? 0 : __everypath_choose(count);
}

void everypath_assumes(const char *limit) {
    __everypath_assumes(limit);
}

void assume_budget(const char *sentence, unsigned budget) {
    char text[200], *end = text;
    for (; *sentence; sentence++) {
        if (*sentence != '#') {
            if (*sentence != '$' || budget != 1)
                *end++ = *sentence == '$' ? 's' : *sentence;
            continue;
        }
        unsigned power = 1;
        while (budget / power >= 10)
            power *= 10;
        for (; power; power /= 10)
            *end++ = (char)('0' + budget / power % 10);
    }
    *end = 0;
    __everypath_assumes(text);
}
