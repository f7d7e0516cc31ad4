/* A 32-bit processor reads a 64-bit counter in two halves, and a tick may come between them.
 *
 *   everypath run torn_counter.c --target thumbv7m-none-eabi [-DFIXED] */
#include <assert.h>
#include <everypath.h>

static volatile uint64_t ticks;

static void on_tick(void) {
    ticks++;
}

static uint64_t now(void) {
#ifdef FIXED
    int were_masked = everypath_mask_all_interrupts(1);
    uint64_t seen = ticks;
    everypath_mask_all_interrupts(were_masked);
    return seen;
#else
    return ticks;
#endif
}

int main(void) {
    ticks = __VERIFIER_nondet_u32();
    everypath_interrupt(on_tick, 0, "tick");
    uint64_t earlier = now(), later = now();
    assert(earlier <= later);
    return 0;
}
