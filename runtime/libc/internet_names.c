/* Looking up hosts and services. There is no name service, so only numbers and `localhost` are known. */
#include "format.h"
#include "internet.h"
#include "parse.h"

enum { AI_PASSIVE = 1, AI_CANONNAME = 2, AI_NUMERICHOST = 4, AI_NUMERICSERV = 0x400, KNOWN_AI_FLAGS = 0x7ff };
enum { AI_WITHOUT_HINTS = 0x28, NI_NUMERICHOST = 1, NI_NUMERICSERV = 2 };
enum { EAI_BADFLAGS = -1, EAI_NONAME = -2, EAI_FAMILY = -6, EAI_SOCKTYPE = -7, EAI_MEMORY = -10, EAI_OVERFLOW = -12 };

struct addrinfo {
    int flags, family, type, protocol;
    unsigned name_size;
    struct sockaddr_in *name;
    char *canonical_name;
    struct addrinfo *next;
};

struct hostent {
    char *name, **aliases;
    int family, address_size;
    char **addresses;
};

static int is_numeric_host(const char *host, uint32_t *address) {
    const char *end = parse_address(host, address);
    return end && !*end;
}

static uint32_t look_up_name(const char *host) {
    if (string_compare(host, "localhost", SIZE_MAX) != 0)
        __everypath_unsupported("looking up the name of a host, or an IPv6 address");
    return LOOPBACK_ADDRESS;
}

static void free_list(struct addrinfo *list) {
    for (struct addrinfo *next; list; list = next) {
        next = list->next;
        free(list->canonical_name);
        free(list);
    }
}

static int list_addresses(const struct addrinfo *hints, struct sockaddr_in name, struct addrinfo **result) {
    static const int kinds[][2] = {{SOCK_RAW, 0}, {SOCK_DGRAM, IPPROTO_UDP}, {SOCK_STREAM, IPPROTO_TCP}};
    struct addrinfo *list = NULL;
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        int type = kinds[index][0], protocol = kinds[index][1];
        if ((hints->type && hints->type != type) || (hints->protocol && hints->protocol != protocol))
            continue;
        struct addrinfo *entry = malloc(sizeof *entry + sizeof name);
        if (!entry) {
            free_list(list);
            return EAI_MEMORY;
        }
        *entry = (struct addrinfo){hints->flags, AF_INET, type, protocol, sizeof name, (void *)(entry + 1), NULL, list};
        *entry->name = name;
        list = entry;
    }
    if (!list)
        return EAI_SOCKTYPE;
    *result = list;
    return 0;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **result) {
    static const struct addrinfo no_hints = {AI_WITHOUT_HINTS};
    hints = hints ? hints : &no_hints;
    if (!host && !service)
        return EAI_NONAME;
    if (hints->flags & ~KNOWN_AI_FLAGS || (hints->flags & AI_CANONNAME && !host))
        return EAI_BADFLAGS;
    if (hints->family == AF_INET6)
        __everypath_unsupported("an IPv6 address");
    if (hints->family != AF_UNSPEC && hints->family != AF_INET)
        return EAI_FAMILY;
    char *end = "";
    uint16_t port = service ? parse_unsigned(service, &end, 10, BEFORE_C23, UINT64_MAX) : 0;
    if (*end && hints->flags & AI_NUMERICSERV)
        return EAI_NONAME;
    if (*end)
        __everypath_unsupported("looking up the name of a service");
    uint32_t address = hints->flags & AI_PASSIVE ? 0 : LOOPBACK_ADDRESS;
    int is_numeric = host && is_numeric_host(host, &address);
    if (host && !is_numeric) {
        if (hints->flags & AI_NUMERICHOST && hints->family == AF_INET)
            return EAI_NONAME;
        address = look_up_name(host);
        if (hints->flags & AI_NUMERICHOST)
            return EAI_NONAME;
    }
    if (!is_numeric && hints->family == AF_UNSPEC)
        __everypath_assumes("the host has no IPv6 address");
    int error = list_addresses(hints, (struct sockaddr_in){AF_INET, __builtin_bswap16(port), __builtin_bswap32(address)}, result);
    if (!error && hints->flags & AI_CANONNAME)
        (*result)->canonical_name = string_duplicate(host);
    return error;
}

void freeaddrinfo(struct addrinfo *list) {
    free_list(list);
}

const char *gai_strerror(int error) {
    static const char texts[] = "Success\0Bad value for ai_flags\0Name or service not known\0"
                                "Temporary failure in name resolution\0Non-recoverable failure in name resolution\0"
                                "No address associated with hostname\0ai_family not supported\0"
                                "ai_socktype not supported\0Servname not supported for ai_socktype\0"
                                "Address family for hostname not supported\0Memory allocation failure\0System error";
    return IS_BETWEEN(-error, 0, 11) ? nth_string(texts, -error) : "Unknown error";
}

int getnameinfo(const struct sockaddr_in *name, unsigned size, char *host, unsigned host_size, char *service,
                unsigned service_size, int flags) {
    if (!name || size < sizeof *name || name->family != AF_INET) {
        if (name && size >= sizeof name->family && name->family != AF_INET)
            __everypath_unsupported("an address of a family other than AF_INET");
        return EAI_FAMILY;
    }
    int wants_host = host && host_size, wants_service = service && service_size;
    if ((wants_host && !(flags & NI_NUMERICHOST)) || (wants_service && !(flags & NI_NUMERICSERV)))
        __everypath_unsupported("looking up the name of a host or a service");
    char text[ADDRESS_TEXT_SIZE];
    format_address(text, __builtin_bswap32(name->address));
    if (wants_host && (unsigned)format_to_text(host, host_size, "%s", text) >= host_size)
        return EAI_OVERFLOW;
    if (wants_service && (unsigned)format_to_text(service, service_size, "%u", __builtin_bswap16(name->port)) >= service_size)
        return EAI_OVERFLOW;
    return 0;
}

struct hostent *gethostbyname(const char *host) {
    static uint32_t address;
    static char name[256], *aliases[1], *addresses[2] = {(char *)&address};
    static struct hostent entry = {name, aliases, AF_INET, sizeof address, addresses};
    if (!is_numeric_host(host, &address))
        address = look_up_name(host);
    address = __builtin_bswap32(address);
    format_to_text(name, sizeof name, "%s", host);
    return &entry;
}
