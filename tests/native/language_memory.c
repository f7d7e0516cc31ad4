/* Initializers, unions, pointers as integers, atomics and thread-local storage. */
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate.h"

struct node {
    int value;
    struct link {
        struct link *next;
    } link;
};

static struct node ring[3] = {{1, {&ring[1].link}}, {2, {&ring[2].link}}, {3, {&ring[0].link}}};
static const short sparse[3][40] = {[1] = {[2 ... 5] = 7, [39] = -1}};
static const int *const literal = (const int[]){4, 5, 6} + 1;
static _Alignas(128) char aligned[3];
static _Thread_local int per_thread = 9;

static void pointers(int steps) {
    struct link *link = &ring[0].link;
    for (int step = 0; step < steps; step++)
        link = link->next;
    uintptr_t tagged = (uintptr_t)link | 1;
    struct node *node = (struct node *)((char *)(tagged & ~(uintptr_t)3) - offsetof(struct node, link));

    /* A pointer survives being copied a byte at a time. */
    struct node *copy;
    for (size_t index = 0; index < sizeof copy; index++)
        ((volatile char *)&copy)[index] = ((char *)&node)[index];
    printf("%d %td %d %d %d %d", copy->value, copy - ring, copy < ring + 2, sparse[1][steps], literal[steps % 2],
           (int)((uintptr_t)aligned % 128));
}

static void representations(uint64_t bits) {
    union {
        uint64_t whole;
        unsigned char bytes[8];
        struct __attribute__((packed)) {
            char first;
            uint32_t unaligned;
        };
    } view = {bits};
    view.unaligned += 0x01010101;
    memmove(view.bytes + 2, view.bytes, 5);

    struct flexible {
        int count;
        short items[];
    } *list = calloc(1, sizeof *list + 2 * sizeof(short));
    list->items[1] = bits;
    list = realloc(list, sizeof *list + 50 * sizeof(short));
    list->items[49] = 3;
    printf(" %llx %d %d %d", (unsigned long long)view.whole, list->count, list->items[1], list->items[49]);
    free(list);
}

static void atomics(unsigned value) {
    static _Atomic unsigned shared;
    static _Atomic double real;
    static atomic_flag flag = ATOMIC_FLAG_INIT;
    static short plain;
    unsigned expected = value % 2 ? atomic_load(&shared) : 1;
    printf(" %d", atomic_compare_exchange_strong(&shared, &expected, value));
    printf(" %u %u", expected, atomic_fetch_add(&shared, 5));
    printf(" %u", atomic_fetch_xor_explicit(&shared, value >> 3, memory_order_relaxed));
    printf(" %u", atomic_exchange(&shared, value / 3));
    shared *= 3;
    real += 0.5;
    atomic_thread_fence(memory_order_seq_cst);
    __asm__ volatile("" ::: "memory");
    printf(" %d", __atomic_fetch_max(&plain, (short)value, __ATOMIC_SEQ_CST));
    printf(" %d", __atomic_nand_fetch(&plain, (short)value, __ATOMIC_SEQ_CST));
    printf(" %d %g %d\n", atomic_flag_test_and_set(&flag), real, per_thread++);
    if (value % 3 == 0)
        atomic_flag_clear(&flag);
}

int main(void) {
    for (int round = 0; round < 40 * SCALE; round++) {
        pointers(round % 40);
        representations(any_bits());
        atomics(any_bits());
    }
    return 0;
}
