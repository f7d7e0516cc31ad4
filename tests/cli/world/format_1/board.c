#include <assert.h>
#include <everypath.h>

#define PORT ((volatile uint32_t *)0x40000000)
#define FLASH ((volatile uint8_t *)0x08000000)

static uint64_t last_written;
static volatile int ticks;

uint64_t read_port(size_t offset, size_t size) {
    return last_written + offset;
}

void write_port(size_t offset, size_t size, uint64_t value) {
    last_written = value;
}

void tick(void) {
    ticks++;
}

void main(void) {
    if (everypath_restarts() == 0) {
        assert(FLASH[1023] == 0xff);
        FLASH[5] = 7;
        everypath_restart();
    }
    assert(FLASH[5] == 7);
    PORT[0] = 100;
    assert(PORT[1] == 104);
    while (!ticks)
        __asm volatile("wfi");
}
