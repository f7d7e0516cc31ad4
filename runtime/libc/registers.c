/* Ranges of addresses that belong to devices. */
#include "world.h"

enum { MOST_NAME_BYTES = 60 };

struct registers {
    struct registers *earlier;
    uintptr_t start;
    const char *name;
    uint64_t (*read)(size_t offset, size_t size);
    void (*write)(size_t offset, size_t size, uint64_t value);
};

static struct registers *latest_registers;

/* The input is named as `uart+0x1c` is. */
static uint64_t fresh_value(const struct registers *registers, size_t offset, size_t size) {
    char name[MOST_NAME_BYTES + sizeof "+0x" + 2 * sizeof offset];
    size_t length = string_length(registers->name, MOST_NAME_BYTES);
    memcpy(name, registers->name, length);
    if (!is_symbolic_size(offset)) {
        memcpy(name + length, "+0x", 3);
        length += 3;
        int shift = 0;
        while (offset >> shift > 15)
            shift += 4;
        for (; shift >= 0; shift -= 4)
            name[length++] = "0123456789abcdef"[offset >> shift & 15];
    }
    name[length] = 0;
    uint64_t value = 0;
    klee_make_symbolic(&value, size, name);
    return value;
}

/* The memory behind the registers holds a value only while the access happens. */
static void on_access(const struct everypath_access *access) {
    const struct registers *registers = access->context;
    size_t offset = (uintptr_t)access->address - registers->start, size = access->size;
    uint64_t value = 0;
    if (size > sizeof value)
        __everypath_unsupported("an access of over 8 bytes to a register");
    if (!access->is_write) {
        uint64_t given = registers->read ? registers->read(offset, size) : fresh_value(registers, offset, size);
        memcpy(access->address, &given, size);
    }
    everypath_let_access();
    memcpy(&value, access->address, size);
    memset(access->address, 0, size);
    if (!access->is_write) {
        everypath_event(EVERYPATH_OUTSIDE, own_node, "%s+0x%x gives 0x%x", registers->name, offset, value);
        return;
    }
    everypath_event(own_node, EVERYPATH_OUTSIDE, "%s+0x%x = 0x%x", registers->name, offset, value);
    if (registers->write)
        registers->write(offset, size, value);
}

void *everypath_map_memory(uintptr_t start, size_t size, const char *name, unsigned char fill) {
    static const char reason[] = "a mapped range that overlaps another, or the engine's own memory: ";
    void *memory = __everypath_map(start, size, fill);
    if (memory != IN_USE)
        return memory;
    char text[sizeof reason + MOST_NAME_BYTES] = {0};
    memcpy(text, reason, sizeof reason);
    memcpy(text + sizeof reason - 1, name, string_length(name, MOST_NAME_BYTES));
    __everypath_unsupported(text);
}

void everypath_map_registers(uintptr_t start, size_t size, const char *name, uint64_t (*read)(size_t, size_t),
                             void (*write)(size_t, size_t, uint64_t)) {
    int was_model = __everypath_work_as_model(1);
    struct registers *registers = resize_block(NULL, sizeof *registers);
    *registers = (struct registers){latest_registers, start, string_duplicate(name), read, write};
    latest_registers = registers;
    __everypath_share((const void *)read);
    __everypath_share((const void *)write);
    __everypath_watch(everypath_map_memory(start, size, name, 0), size,
                      EVERYPATH_READS | EVERYPATH_WRITES | BY_WORDS, on_access, registers);
    __everypath_work_as_model(was_model);
}
