/* The model of a microcontroller: registers, interrupts, the clock and the supply. */
#ifndef EVERYPATH_FIRMWARE_H
#define EVERYPATH_FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts registers at an address. Each read calls `read`, and each write `write`, with the offset and the
 * size of the access, which is at most 8. Without `read` each gives a fresh input, and without `write`
 * it has no effect. */
void everypath_map_registers(uintptr_t start, size_t size, const char *name,
                             uint64_t (*read)(size_t offset, size_t size),
                             void (*write)(size_t offset, size_t size, uint64_t value));

/* Puts plain memory at an address, with `fill` in each byte. */
void *everypath_map_memory(uintptr_t start, size_t size, const char *name, unsigned char fill);

/* From now on the handler may run at any moment, unless it is masked. It interrupts only handlers with a
 * greater `priority` number. */
void everypath_interrupt(void (*handler)(void), int priority, const char *name);

/* Masks or unmasks one handler, or all of them apart from that. Each returns whether it was masked. */
int everypath_mask_interrupt(void (*handler)(void), int is_masked);
int everypath_mask_all_interrupts(int are_masked);

/* Returns after an interrupt, even one that is held back because all are masked. If none comes, the program halts. */
void everypath_wait_for_interrupt(void);

/* Inputs within the run's ranges, which stay the same for the whole path. */
uint32_t everypath_clock_hertz(void);
uint32_t everypath_supply_millivolts(void);

/* The cycles since the last start: one for each instruction of the program, and those that were spent. */
uint64_t everypath_cycles(void);
void everypath_spend_cycles(uint32_t cycles);

/* It is a bug if more than that time passes before `everypath_meet_deadline` is called with the same name. */
void everypath_set_deadline(const char *name, uint32_t microseconds);
void everypath_meet_deadline(const char *name);

#ifdef __cplusplus
}
#endif

#endif
