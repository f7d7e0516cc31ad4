/* A mask repeats for each element, and has the bits that are not padding. */
#define EVERYPATH_EACH_BYTE(statement)                                                           \
    for (everypath_size everypath_at = 0; everypath_at < everypath_count; everypath_at++) {     \
        unsigned char everypath_byte = ((const unsigned char *)everypath_bytes)[everypath_at] & \
                                       everypath_mask[everypath_at % everypath_period];         \
        statement;                                                                               \
    }

/* A branch on an unset bit is a bug, even one that cannot be taken. */
EVERYPATH_OWN static void everypath_must_be_set(const void *everypath_bytes, everypath_size everypath_count,
                                                const char *everypath_mask, everypath_size everypath_period) {
    EVERYPATH_EACH_BYTE(if (everypath_byte ^ everypath_byte) return)
}

EVERYPATH_OWN static void everypath_show(const void *everypath_bytes, everypath_size everypath_count,
                                         const char *everypath_mask, everypath_size everypath_period) {
    EVERYPATH_EACH_BYTE(__everypath_write(2, &everypath_byte, 1))
}
