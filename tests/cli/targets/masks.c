/* Each way of masking interrupts, checked against the model's own answer. */
#include <assert.h>
#include <everypath.h>

static int is_masked(void) {
    int was_masked = everypath_mask_all_interrupts(1);
    everypath_mask_all_interrupts(was_masked);
    return was_masked;
}

#ifdef __arm__
static void change_masks(void) {
    uint32_t saved, value;
    __asm volatile("MRS %0, PRIMASK\n\tcpsid i @ no more interrupts" : "=r"(saved)::"memory");
    assert(saved == 0 && is_masked() && __builtin_arm_rsr("primask") == 1);
    __asm volatile("msr primask, %0" ::"r"(saved) : "memory");
    assert(!is_masked());
    __builtin_arm_wsr("primask", 3);
    assert(is_masked());
    __asm volatile("dsb 0xF; cpsie i; isb #15" ::: "memory");
    assert(!is_masked());
    __builtin_arm_dmb(15), __builtin_arm_nop();
    __builtin_arm_sev(), __builtin_arm_wfe();
    __asm("rev16 %0, %1" : "=r"(value) : "r"(0x11223344));
    assert(value == 0x22114433);
}
#else
static void change_masks(void) {
    uint32_t saved, value;
    __asm volatile("csrrci %0, mstatus, 8 # no more interrupts" : "=r"(saved));
    assert(saved == 8 && is_masked());
    __asm volatile("csrs mstatus, %0" ::"rK"(0x1800));
    assert(is_masked());
    __asm volatile("csrs %0, %1" ::"i"(0x300), "r"(saved));
    __asm volatile("fence iorw, iorw; csrr %0, mstatus" : "=r"(value));
    assert(value == 0x1808 && !is_masked());
    __asm volatile("csrw mstatus, zero");
    assert(is_masked());
    __asm volatile("csrsi mstatus, (1 << 3)");
    assert(!is_masked());
}
#endif

static volatile int ticks;

__attribute__((interrupt, weak, section(".ramfunc"))) void tick(void) {
    ticks++;
}

void main(void) {
    change_masks();
    everypath_mask_all_interrupts(1);
    everypath_interrupt(tick, 0, "tick");
    __asm volatile("wfi");
    everypath_mask_all_interrupts(0);
    assert(ticks > 0);
    klee_report_error(__FILE__, __LINE__, "the end is reached", "end");
}
