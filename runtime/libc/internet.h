/* IPv4 addresses, as glibc's headers have them. */
#ifndef RUNTIME_INTERNET_H
#define RUNTIME_INTERNET_H

#include "libc.h"

enum { AF_UNSPEC = 0, AF_INET = 2, AF_INET6 = 10 };
enum { SOCK_STREAM = 1, SOCK_DGRAM = 2, SOCK_RAW = 3 };
enum { IPPROTO_IP = 0, IPPROTO_TCP = 6, IPPROTO_UDP = 17 };
enum { LOOPBACK_ADDRESS = 0x7f000001 };

/* The port and the address are in the network's byte order. */
struct sockaddr_in {
    uint16_t family, port;
    uint32_t address;
    unsigned char padding[8];
};

/* Reads any form that `inet_aton` knows, into the host's byte order. Returns the end, or null. */
const char *parse_address(const char *text, uint32_t *address) PRIVATE(parse_address);

enum { ADDRESS_TEXT_SIZE = 16 };
/* Returns the length. */
int format_address(char text[ADDRESS_TEXT_SIZE], uint32_t address) PRIVATE(format_address);

#endif
