/* Atomic instructions, and the slow ways of Rust's locks.
 *
 * ThreadSanitizer knows no fences. So an acquiring fence acquires each place that the thread has lately used, and after
 * a releasing one each of its atomic writes releases. That orders more than C11 does: it can hide a race, but makes
 * none up. */
enum { REMEMBERED_PLACES = 256, ORDER_ACQUIRE = 4, ORDER_RELEASE = 5 };

static _Thread_local void *used_places[REMEMBERED_PLACES];
static _Thread_local unsigned used_count;
static _Thread_local int has_fenced;

void __everypath_begin_atomic(void *address, int may_write) {
    begin_step(ATOMIC);
    if (has_fenced && may_write)
        release(address);
    for (unsigned index = 0; index < used_count && index < REMEMBERED_PLACES; index++)
        if (used_places[index] == address)
            return;
    used_places[used_count++ % REMEMBERED_PLACES] = address;
}

/* The ordering is an `LLVMAtomicOrdering`. */
void __everypath_begin_fence(int ordering) {
    begin_step(FENCE);
    has_fenced |= ordering != ORDER_ACQUIRE;
    if (ordering == ORDER_RELEASE)
        return;
    for (unsigned index = 0; index < used_count && index < REMEMBERED_PLACES; index++)
        acquire(used_places[index]);
    used_count = 0;
}

void __everypath_end_atomic(void) {
    end_step();
}

enum { RUST_WRITER = (1 << 30) - 1, RUST_WRITER_BIT = 1 << 29 };

static void lock_for_rust(unsigned *word, enum action action, unsigned mask, unsigned added) {
    change_word(word, action, mask, 0, added, WAITS);
    acquire(word);
    end_step();
}

void HOOK(__everypath_rust_lock)(unsigned *word) { lock_for_rust(word, LOCK, UINT_MAX, 1); }
void HOOK(__everypath_rust_read_lock)(unsigned *word) { lock_for_rust(word, READ_LOCK, RUST_WRITER_BIT, 1); }
void HOOK(__everypath_rust_write_lock)(unsigned *word) { lock_for_rust(word, LOCK, UINT_MAX, RUST_WRITER); }
