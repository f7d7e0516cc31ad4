/* A UART's speed is the clock divided by a whole number, and a receiver bears an error of 2%.
 *
 *   everypath run uart.c --target thumbv7m-none-eabi --clock 4MHz..48MHz [-DFIXED] */
#include <assert.h>
#include <everypath.h>

enum { BAUD = 57600, UART_BASE = 0x40011000, READY = 1 << 7 };

struct uart {
    uint32_t status, data, divider;
};

#define UART ((volatile struct uart *)UART_BASE)

static void start_uart(uint32_t hertz) {
#ifdef FIXED
    UART->divider = (hertz + BAUD / 2) / BAUD;
#else
    /* This leaves out the four bits of fraction. */
    UART->divider = hertz / (16 * BAUD) << 4;
#endif
}

static void send(char byte) {
    while (!(UART->status & READY)) {}
    UART->data = (uint8_t)byte;
}

/* The model of the device. Its registers read as anything. */
static void on_write(size_t offset, size_t size, uint64_t value) {
    static uint32_t divider;
    (void)size;
    if (offset == offsetof(struct uart, divider))
        divider = (uint32_t)value;
    if (offset == offsetof(struct uart, data)) {
        uint32_t hertz = everypath_clock_hertz(), ideal = divider * BAUD, margin = divider * (BAUD / 50);
        assert(hertz >= ideal - margin && hertz <= ideal + margin);
    }
}

int main(void) {
    everypath_map_registers(UART_BASE, sizeof(struct uart), "uart", NULL, on_write);
    start_uart(everypath_clock_hertz());
    send('o');
    send('k');
    return 0;
}
