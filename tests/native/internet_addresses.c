#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>

static void look_up(const char *host, const char *service, int type, int flags) {
    struct addrinfo hints = {.ai_flags = flags | AI_NUMERICHOST | AI_NUMERICSERV, AF_INET, type}, *list;
    int error = getaddrinfo(host, service, &hints, &list);
    printf("%d %s\n", error, error ? gai_strerror(error) : "");
    if (error)
        return;
    for (struct addrinfo *entry = list; entry; entry = entry->ai_next) {
        char host_text[16], port_text[6];
        getnameinfo(entry->ai_addr, entry->ai_addrlen, host_text, sizeof host_text, port_text, sizeof port_text,
                    NI_NUMERICHOST | NI_NUMERICSERV);
        printf("%d %d %d %s %s\n", entry->ai_family, entry->ai_socktype, entry->ai_protocol, host_text, port_text);
    }
    freeaddrinfo(list);
}

int main(void) {
    static const char *const texts[] = {"1.2.3.4",   "255.255.255.255", "0.0.0.0",    "1.2.3",   "1.65536", "1.2.65536",
                                        "16909060",  "0x7f.1",          "010.1.1.1",  "08.1.1.1", "1.2.3.256", "256.1.1.1",
                                        "1.2.3.4.5", "1.2.3.4 x",       "1.2.3.4x",   "1..2.3",  "1.2.3.",  "",
                                        " 1.2.3.4",  "4294967296",      "1.2.3.-4",   "01.2.3.4"};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        struct in_addr loose = {0}, strict = {0};
        char text[16];
        int is_loose = inet_aton(texts[index], &loose), is_strict = inet_pton(AF_INET, texts[index], &strict);
        printf("%s: %d %s %x %d %s %d\n", texts[index], is_loose, inet_ntoa(loose), inet_addr(texts[index]), is_strict,
               inet_ntop(AF_INET, &strict, text, sizeof text), inet_ntop(AF_INET, &loose, (char[8]){0}, 8) != NULL);
    }
    look_up("10.1.2.3", "80", 0, 0);
    look_up("10.1", NULL, SOCK_DGRAM, 0);
    look_up(NULL, "65535", SOCK_STREAM, AI_PASSIVE);
    look_up(NULL, "7", SOCK_STREAM, 0);
    look_up(NULL, NULL, SOCK_STREAM, 0);
    look_up("name", "7", SOCK_STREAM, 0);
    look_up("10.1.2.3", "echo", SOCK_STREAM, 0);
    look_up("10.1.2.3", "7", 99, 0);
    return 0;
}
