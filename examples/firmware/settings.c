/* A record that is overwritten in place is neither old nor new if the power fails meanwhile.
 *
 *   everypath run settings.c --power-loss 1 [-DFIXED] */
#include <assert.h>
#include <everypath.h>

struct settings {
    uint16_t lowest, highest;
};

static struct {
    struct settings copies[2];
    uint8_t current;
} eeprom = {.copies = {{10, 20}}};

static void save(struct settings settings) {
#ifdef FIXED
    eeprom.copies[!eeprom.current] = settings;
    eeprom.current = !eeprom.current;
#else
    eeprom.copies[eeprom.current] = settings;
#endif
}

int main(void) {
    everypath_persistent(&eeprom, sizeof eeprom, "eeprom");
    struct settings loaded = eeprom.copies[eeprom.current];
    assert(loaded.lowest <= loaded.highest);

    struct settings wanted = {__VERIFIER_nondet_u16(), __VERIFIER_nondet_u16()};
    if (wanted.lowest <= wanted.highest)
        save(wanted);
    return 0;
}
