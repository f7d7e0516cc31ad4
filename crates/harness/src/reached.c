/* Builds one input twice, and lists all that each call leaves behind it, so that the two lists can be compared. */
enum { EVERYPATH_MOST_ENTRIES = 4096, EVERYPATH_NO_TYPE = -1 };

unsigned klee_is_replay(void);
everypath_size klee_get_obj_size(void *);
_Bool __everypath_is_on_heap(const void *);
void __everypath_write(int, const void *, everypath_size);
void everypath_real_free(void *) __asm__("free");
void *everypath_real_realloc(void *, everypath_size) __asm__("realloc");

typedef void everypath_viewer(const void *, const char *);

static struct everypath_entry {
    const char *name, *target;
    int type;
    unsigned long long bits[2];
} everypath_entries[2][EVERYPATH_MOST_ENTRIES];
static everypath_size everypath_entry_count[2], everypath_first_block, everypath_end_block, everypath_side;

static char everypath_is_freed[EVERYPATH_MOST_BLOCKS];
static const char *everypath_block_names[EVERYPATH_MOST_BLOCKS];
static struct {
    const void *start;
    const char *name;
    _Bool is_text;
} everypath_new_blocks[EVERYPATH_MOST_BLOCKS];
static everypath_size everypath_new_block_count;
static char everypath_is_seen[EVERYPATH_MOST_BLOCKS];

/* The block of this call's input that a pointer leads into, or the end of them. */
EVERYPATH_HELPER static everypath_size everypath_block_of(const void *pointer) {
    everypath_size index;
    for (index = everypath_first_block;; index++) {
        struct everypath_block *block = &everypath_blocks[index];
        if (index == everypath_end_block ||
            (everypath_address)pointer - (everypath_address)block->start <= block->count * block->each) {
            __everypath_keep_apart(index);
            return index;
        }
    }
}

EVERYPATH_HELPER void everypath_free(void *pointer) {
    everypath_size index = everypath_block_of(pointer);
    if (index < everypath_end_block)
        everypath_is_freed[index] = 1;
#if !__has_feature(address_sanitizer)
    /* A native allocator would give the address to a new block. */
    if (index < everypath_end_block && klee_is_replay())
        return;
#endif
    everypath_real_free(pointer);
}

EVERYPATH_HELPER void *everypath_realloc(void *pointer, everypath_size size) {
    everypath_size index = everypath_block_of(pointer), old;
    void *moved;
    if (index == everypath_end_block || pointer != everypath_blocks[index].start)
        return everypath_real_realloc(pointer, size);
    old = everypath_blocks[index].count * everypath_blocks[index].each;
    moved = size ? __builtin_malloc(size) : 0;
    if (moved)
        __builtin_memcpy(moved, pointer, old < size ? old : size);
    if (moved || !size)
        everypath_free(pointer);
    return moved;
}

EVERYPATH_HELPER static struct everypath_entry *everypath_list(const char *name, int type, const char *target) {
    struct everypath_entry *entry = &everypath_entries[everypath_side][everypath_entry_count[everypath_side]++];
    if (everypath_entry_count[everypath_side] == EVERYPATH_MOST_ENTRIES)
        __everypath_unsupported("a comparison of over 4,096 values");
    entry->name = name;
    entry->type = type;
    entry->target = target;
    return entry;
}

/* A branch on an unset bit is a bug, even one that cannot be taken. All NaNs are alike. */
EVERYPATH_HELPER static void everypath_see_value(const void *bytes, everypath_size size, _Bool is_nan, int type,
                                                 const char *name) {
    unsigned long long *bits = everypath_list(name, type, "")->bits;
    __builtin_memcpy(bits, bytes, size);
    if ((bits[0] ^ bits[0]) | (bits[1] ^ bits[1]))
        return;
    bits[0] |= -(unsigned long long)is_nan;
    bits[1] |= -(unsigned long long)is_nan;
}

EVERYPATH_HELPER static void everypath_see_place(const char *name, const char *target, everypath_size block,
                                                 everypath_size offset) {
    unsigned long long *bits = everypath_list(name, EVERYPATH_NO_TYPE, target)->bits;
    bits[0] = block;
    bits[1] = offset;
}

EVERYPATH_HELPER static void everypath_see_input_block(const char *pointer, everypath_size index, everypath_size each,
                                                       everypath_viewer *view, const char *name) {
    struct everypath_block *block = &everypath_blocks[index];
    everypath_size at;
    everypath_see_place(name, everypath_block_names[index], 2 + 2 * (index - everypath_first_block),
                        (everypath_size)(pointer - block->start));
    if (everypath_is_seen[index] || everypath_is_freed[index])
        return;
    if (each != block->each || !view)
        __everypath_unsupported("a comparison through a pointer whose type is not that of its target");
    everypath_is_seen[index] = 1;
    for (at = 0; at < block->count; at++)
        view(block->start + at * each, block->count == 1 ? everypath_join(name, "->") : everypath_index(name, at));
}

EVERYPATH_HELPER static void everypath_see_pointer(const char *pointer, everypath_size each, _Bool is_text,
                                                   everypath_viewer *view, const char *name) {
    everypath_size index;
    if (!pointer) {
        __everypath_keep_apart(EVERYPATH_MOST_BLOCKS);
        everypath_see_place(name, "NULL", 0, 0);
        return;
    }
    index = everypath_block_of(pointer);
    if (index < everypath_end_block) {
        everypath_see_input_block(pointer, index, each, view, name);
        return;
    }
    for (index = 0; index < everypath_new_block_count; index++)
        if (everypath_new_blocks[index].start == pointer) {
            __everypath_keep_apart(index);
            if (everypath_new_blocks[index].is_text && !is_text)
                __everypath_unsupported("a comparison of new memory that is both a string and another value");
            everypath_see_place(name, everypath_new_blocks[index].name, 1 + 2 * index, 0);
            return;
        }
    if (!view || (!is_text && !klee_is_replay() &&
                  (!__everypath_is_on_heap(pointer) || klee_get_obj_size((void *)pointer) != each)))
        __everypath_unsupported("a comparison of new memory that is neither one value on the heap nor a string");
    __everypath_assumes("new memory is compared by what it holds, not by where it lies; a new `char *` as a string");
    everypath_see_place(name, "new memory", 1 + 2 * index, 0);
    everypath_new_blocks[index].start = pointer;
    everypath_new_blocks[index].name = name;
    everypath_new_blocks[index].is_text = is_text;
    everypath_new_block_count++;
    if (!is_text)
        view(pointer, everypath_join(name, "->"));
    for (index = 0; is_text; index++) {
        view(pointer + index, everypath_index(name, index));
        if (!pointer[index]) {
            __everypath_keep_apart(index);
            return;
        }
    }
}

EVERYPATH_HELPER static void everypath_start_building(void) {
    everypath_tape_read = 0;
    everypath_first_block = everypath_end_block = everypath_block_count;
}

EVERYPATH_HELPER static void everypath_end_building(void) {
    everypath_size index;
    everypath_end_block = everypath_block_count;
    everypath_new_block_count = 0;
    for (index = everypath_first_block; index < everypath_end_block; index++)
        everypath_block_names[index] = everypath_index("input block ", index - everypath_first_block + 1);
}

/* Before the call, this names each block after the pointer that leads to it. */
EVERYPATH_HELPER static void everypath_name_blocks(void) {
    everypath_size index = everypath_entry_count[everypath_side];
    while (index-- > 0) {
        struct everypath_entry *entry = &everypath_entries[everypath_side][index];
        if (entry->type == EVERYPATH_NO_TYPE && entry->bits[0] != 0) {
            everypath_size block = everypath_first_block + (entry->bits[0] - 2) / 2;
            everypath_block_names[block] = everypath_join("the old ", entry->name);
            everypath_is_seen[block] = 0;
        }
        entry->bits[0] = entry->bits[1] = 0;
    }
    everypath_entry_count[everypath_side] = 0;
}

EVERYPATH_HELPER static void everypath_see_frees(void) {
    everypath_size index;
    for (index = everypath_first_block; index < everypath_end_block; index++)
        everypath_see_place(everypath_block_names[index], everypath_is_freed[index] ? "freed" : "not freed",
                            everypath_is_freed[index], 0);
}

EVERYPATH_HELPER static _Bool everypath_lists_differ(void) {
    _Bool differ = everypath_entry_count[0] != everypath_entry_count[1];
    everypath_size index;
    for (index = 0; index < everypath_entry_count[0]; index++) {
        struct everypath_entry *first = &everypath_entries[0][index], *second = &everypath_entries[1][index];
        differ |= (first->bits[0] != second->bits[0]) | (first->bits[1] != second->bits[1]);
    }
    return differ;
}

EVERYPATH_HELPER static void everypath_show_text(const char *text) {
    do
        __everypath_write(2, text, 1);
    while (*text++);
}

EVERYPATH_HELPER static void everypath_show_lists(void) {
    everypath_size side, index;
    for (side = 0; side < 2; side++) {
        everypath_show_text("everypath-list");
        for (index = 0; index < everypath_entry_count[side]; index++) {
            struct everypath_entry *entry = &everypath_entries[side][index];
            everypath_show_text(entry->name);
            everypath_show_text(entry->target);
            __everypath_write(2, &entry->type, sizeof entry->type);
            __everypath_write(2, entry->bits, sizeof entry->bits);
        }
        everypath_show_text("");
    }
}
