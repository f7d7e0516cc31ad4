/* The addresses of sockets: which node has one, and which socket gets a packet. */
#include "socket.h"

enum { FIRST_FREE_PORT = 32768, FREE_PORTS = 28232, DEFAULT_NODES = 0x7f0001 };

static int is_broadcast(uint32_t address) {
    return (address == UINT32_MAX) | (address == 0x7fffffff) | (address == (address_of_node(own_node) | 0xff));
}

/* An address where nodes are by default is that of a missing node, and not one more for this one. */
static int is_loopback(uint32_t address) {
    return (address >> 24 == 127) & (address >> 8 != DEFAULT_NODES);
}

static int node_at(uint32_t address) {
    if (!world.addresses && address - address_of_node(0) < (unsigned)node_count)
        return fork_on_value(address - address_of_node(0), 0, node_count - 1);
    for (int node = 0; world.addresses && node < node_count; node++)
        if (address == world.addresses[node])
            return node;
    if (is_broadcast(address))
        return EVERY_NEIGHBOUR;
    if (address >> 28 == 0xe)
        __everypath_unsupported("a multicast address");
    return is_loopback(address) ? own_node : EVERYPATH_OUTSIDE;
}

int route(struct socket *socket, struct endpoint destination, struct header *header) {
    uint32_t source = socket->local.address, own = address_of_node(own_node);
    if (!destination.address)
        destination.address = source ? source : LOOPBACK_ADDRESS;
    int to = node_at(destination.address);
    if (to == EVERY_NEIGHBOUR && socket->type == SOCK_STREAM)
        return fail(ENETUNREACH);
    if (to == EVERY_NEIGHBOUR && !socket->options[BROADCASTS])
        return fail(EACCES);
    if (!source || (source != own && is_broadcast(source)))
        source = to == own_node && destination.address != own ? LOOPBACK_ADDRESS : own;
    if (source != own && to >= 0 && to != own_node)
        return fail(EINVAL);
    if (bind_any_port(socket) < 0)
        return -1;
    *header = (struct header){.to = to,
                              .source = {source, socket->local.port},
                              .destination = destination,
                              .is_broadcast = to == EVERY_NEIGHBOUR};
    return 0;
}

int fit_of(const struct socket *socket, const struct header *header) {
    if (header->kind == CONNECT ? socket->state != ACCEPTING : socket->type != SOCK_DGRAM)
        return 0;
    if (!socket->local.port || socket->local.port != header->destination.port)
        return 0;
    if (socket->local.address && socket->local.address != header->destination.address)
        return 0;
    if (socket->state != CONNECTED)
        return header->kind == PORT_UNREACHABLE ? 0 : socket->local.address ? 2 : 1;
    return socket->peer.address == header->source.address && socket->peer.port == header->source.port ? 3 : 0;
}

struct socket *socket_for(const struct member *member, const struct header *header) {
    struct socket *best = NULL;
    int best_fit = 1;
    for (struct socket *socket = member->sockets; socket && header->kind != RAW; socket = socket->next) {
        int fit = header->kind > CONNECT ? socket->connection == header->connection : fit_of(socket, header);
        if (fit >= best_fit)
            best = socket, best_fit = fit;
    }
    return best;
}

int is_port_taken(const struct socket *socket, struct endpoint wanted) {
    for (const struct socket *other = own_member->sockets; other; other = other->next) {
        if (other == socket || other->type != socket->type || other->is_closed || other->local.port != wanted.port)
            continue;
        if (wanted.address && other->local.address && wanted.address != other->local.address)
            continue;
        if (socket->options[REUSES_ADDRESS] && other->options[REUSES_ADDRESS] && other->state != ACCEPTING)
            continue;
        if (socket->options[REUSES_PORT] && other->options[REUSES_PORT])
            __everypath_unsupported("sockets that share a port by SO_REUSEPORT");
        return 1;
    }
    return 0;
}

static int has_socket_at(uint16_t port) {
    for (const struct socket *socket = own_member->sockets; socket; socket = socket->next)
        if (socket->local.port == port)
            return 1;
    return 0;
}

int bind_any_port(struct socket *socket) {
    for (int tries = 0; !socket->local.port; tries++) {
        if (tries == FREE_PORTS)
            return fail(EADDRINUSE);
        uint16_t port = FIRST_FREE_PORT + own_member->ports_taken++ % FREE_PORTS;
        if (!has_socket_at(port))
            socket->local.port = port;
    }
    return 0;
}

int read_endpoint(const void *name, unsigned size, struct endpoint *endpoint) {
    const struct sockaddr_in *given = name;
    if (size < sizeof *given)
        return fail(EINVAL);
    if (!given)
        return fail(EFAULT);
    if (given->family != AF_INET && (given->family != AF_UNSPEC || given->address))
        return fail(EAFNOSUPPORT);
    *endpoint = (struct endpoint){__builtin_bswap32(given->address), __builtin_bswap16(given->port)};
    return 0;
}

void write_endpoint(struct endpoint endpoint, void *name, unsigned *size) {
    struct sockaddr_in whole = {AF_INET, __builtin_bswap16(endpoint.port), __builtin_bswap32(endpoint.address)};
    if (*size)
        memcpy(name, &whole, *size < sizeof whole ? *size : sizeof whole);
    *size = sizeof whole;
}

int bind(int descriptor, const void *name, unsigned size) {
    struct open_file *file = socket_file(descriptor);
    struct endpoint wanted;
    if (!file || read_endpoint(name, size, &wanted) < 0)
        return -1;
    struct socket *socket = file->node->socket;
    int node = wanted.address ? node_at(wanted.address) : own_node;
    if (node != own_node && node != EVERY_NEIGHBOUR)
        return fail(EADDRNOTAVAIL);
    if (socket->local.port)
        return fail(EINVAL);
    if (wanted.port && is_port_taken(socket, wanted))
        return fail(EADDRINUSE);
    socket->local = wanted;
    socket->is_address_chosen = wanted.address != 0;
    return bind_any_port(socket);
}

int getsockname(int descriptor, void *name, unsigned *size) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    write_endpoint(file->node->socket->local, name, size);
    return 0;
}

int getpeername(int descriptor, void *name, unsigned *size) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    if (file->node->socket->state != CONNECTED)
        return fail(ENOTCONN);
    write_endpoint(file->node->socket->peer, name, size);
    return 0;
}
