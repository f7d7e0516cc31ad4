/* Flash takes a write only from 2.7 V on, and the monitor that guards it is set too low.
 *
 *   everypath run low_voltage.c --target riscv32 --voltage 1.8V..3.6V [-DFIXED] */
#include <assert.h>
#include <everypath.h>

enum { FLASH_BASE = 0x08000000, FLASH_BYTES = 1024, MONITOR_BASE = 0x40007000 };

/* The monitor says whether the supply is below 2.2 V and a tenth of a volt for each level. */
struct monitor {
    uint32_t level, is_low;
};

#define MONITOR ((volatile struct monitor *)MONITOR_BASE)
#define FLASH ((volatile uint32_t *)FLASH_BASE)

static int save(uint32_t word) {
#ifdef FIXED
    MONITOR->level = 5;
#else
    MONITOR->level = 3;
#endif
    if (MONITOR->is_low)
        return 0;
    FLASH[0] = word;
    return 1;
}

/* The models of the two devices. */
static uint32_t level;

static void set_level(size_t offset, size_t size, uint64_t value) {
    (void)offset, (void)size;
    level = (uint32_t)value;
}

static uint64_t compare_supply(size_t offset, size_t size) {
    (void)offset, (void)size;
    return everypath_supply_millivolts() < 2200 + 100 * level;
}

static void program_flash(const struct everypath_access *access) {
    everypath_let_access();
    if (everypath_supply_millivolts() < 2700) {
        everypath_fault(EVERYPATH_OUTSIDE, 0, "at %u mV, bits of the flash stay erased", everypath_supply_millivolts());
        *(uint8_t *)access->address |= __VERIFIER_nondet_u8();
    }
}

int main(void) {
    everypath_map_registers(MONITOR_BASE, sizeof(struct monitor), "monitor", compare_supply, set_level);
    void *flash = everypath_map_memory(FLASH_BASE, FLASH_BYTES, "flash", 0xff);
    everypath_watch(flash, FLASH_BYTES, EVERYPATH_WRITES, program_flash, NULL);
    if (save(0x1234))
        assert(FLASH[0] == 0x1234);
    return 0;
}
