/* IPv4 addresses as text. */
#include "format.h"
#include "internet.h"
#include "parse.h"

struct in_addr {
    uint32_t address;
};

const char *parse_address(const char *text, uint32_t *address) {
    *address = 0;
    for (int part = 0;; part++, text++) {
        if (!IS_DIGIT(*text))
            return NULL;
        int saved_errno = errno;
        uint64_t value = parse_unsigned(text, (char **)&text, 0, BEFORE_C23, UINT64_MAX);
        errno = saved_errno;
        if (*text != '.') {
            *address |= value;
            return value <= UINT32_MAX >> 8 * part && (!*text | IS_SPACE(*text)) ? text : NULL;
        }
        if (part == 3 || value > 255)
            return NULL;
        *address |= value << (24 - 8 * part);
    }
}

int format_address(char text[ADDRESS_TEXT_SIZE], uint32_t address) {
    return format_to_text(text, ADDRESS_TEXT_SIZE, "%u.%u.%u.%u", address >> 24, address >> 16 & 255,
                          address >> 8 & 255, address & 255);
}

int inet_aton(const char *text, struct in_addr *result) {
    uint32_t address;
    if (!parse_address(text, &address))
        return 0;
    if (result)
        result->address = __builtin_bswap32(address);
    return 1;
}

uint32_t inet_addr(const char *text) {
    uint32_t address;
    return parse_address(text, &address) ? __builtin_bswap32(address) : UINT32_MAX;
}

char *inet_ntoa(struct in_addr given) {
    static _Thread_local char text[ADDRESS_TEXT_SIZE];
    format_address(text, __builtin_bswap32(given.address));
    return text;
}

static int check_family(int family) {
    if (family == AF_INET6)
        __everypath_unsupported("an IPv6 address");
    return family == AF_INET ? 0 : fail(EAFNOSUPPORT);
}

int inet_pton(int family, const char *text, void *result) {
    if (check_family(family) < 0)
        return -1;
    unsigned char bytes[4];
    for (int part = 0; part < 4; part++) {
        if (!IS_DIGIT(*text))
            return 0;
        unsigned value = *text++ - '0';
        while ((value != 0) & (value <= 255) & IS_DIGIT(*text))
            value = 10 * value + (*text++ - '0');
        if ((value > 255) | (*text++ != (part < 3 ? '.' : 0)))
            return 0;
        bytes[part] = value;
    }
    memcpy(result, bytes, sizeof bytes);
    return 1;
}

const char *inet_ntop(int family, const void *given, char *text, unsigned size) {
    if (check_family(family) < 0)
        return NULL;
    char whole[ADDRESS_TEXT_SIZE];
    uint32_t address;
    memcpy(&address, given, sizeof address);
    unsigned length = format_address(whole, __builtin_bswap32(address));
    if (length >= size) {
        errno = ENOSPC;
        return NULL;
    }
    return memcpy(text, whole, length + 1);
}
