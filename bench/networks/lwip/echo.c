/* Node 0 connects to node 1, sends a message and reads it back. Each has its own lwIP, and both then close. */
#include <assert.h>
#include <everypath/network.h>
#include <string.h>
#include <time.h>

#include "lwip/init.h"
#include "lwip/ip4.h"
#include "lwip/netif.h"
#include "lwip/tcp.h"
#include "lwip/timeouts.h"

enum { CLIENT, SERVER };
enum { PORT = 7, MESSAGE_SIZE = 200, LARGEST_PACKET = 256 };

static struct netif interface;
static unsigned char message[MESSAGE_SIZE];
static struct progress {
    unsigned char received[MESSAGE_SIZE];
    size_t count;
    int has_connected, has_seen_the_end;
} progress;

u32_t sys_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (u32_t)now.tv_sec * 1000 + (u32_t)(now.tv_nsec / 1000000);
}

static ip4_addr_t address_of(int node) {
    ip4_addr_t address;
    IP4_ADDR(&address, 10, 0, 0, node + 1);
    return address;
}

static err_t transmit(struct netif *from, struct pbuf *packet, const ip4_addr_t *to) {
    unsigned char bytes[LARGEST_PACKET];
    everypath_send_packet(ip4_addr4(to) - 1, bytes, pbuf_copy_partial(packet, bytes, sizeof bytes, 0));
    return ERR_OK;
}

static err_t set_up(struct netif *own) {
    own->output = transmit;
    own->mtu = LARGEST_PACKET;
    return ERR_OK;
}

static err_t receive(void *unused, struct tcp_pcb *connection, struct pbuf *data, err_t error) {
    int is_server = everypath_node_id() == SERVER;
    if (!data) {
        progress.has_seen_the_end = 1;
        return is_server ? tcp_close(connection) : ERR_OK;
    }
    assert(progress.count + data->tot_len <= MESSAGE_SIZE);
    unsigned char *start = progress.received + progress.count;
    u16_t size = pbuf_copy_partial(data, start, data->tot_len, 0);
    progress.count += size;
    tcp_recved(connection, size);
    pbuf_free(data);
    if (is_server)
        assert(tcp_write(connection, start, size, TCP_WRITE_FLAG_COPY) == ERR_OK);
    else if (progress.count == MESSAGE_SIZE)
        assert(tcp_shutdown(connection, 0, 1) == ERR_OK);
    return ERR_OK;
}

static err_t begin(void *unused, struct tcp_pcb *connection, err_t error) {
    assert(error == ERR_OK && !progress.has_connected);
    progress.has_connected = 1;
    tcp_recv(connection, receive);
    if (everypath_node_id() == CLIENT)
        assert(tcp_write(connection, message, sizeof message, TCP_WRITE_FLAG_COPY) == ERR_OK);
    return ERR_OK;
}

static void check_both_have_the_message(void) {
    for (int node = CLIENT; node <= SERVER; node++) {
        struct progress seen;
        everypath_peek(node, &progress, sizeof seen, &seen);
        assert(seen.has_connected);
        assert(seen.count == MESSAGE_SIZE && memcmp(seen.received, message, MESSAGE_SIZE) == 0);
        assert(seen.has_seen_the_end);
    }
}

static void open_connection(void) {
    struct tcp_pcb *connection = tcp_new();
    if (everypath_node_id() == SERVER) {
        assert(tcp_bind(connection, IP_ADDR_ANY, PORT) == ERR_OK);
        tcp_accept(tcp_listen(connection), begin);
    } else {
        ip4_addr_t server = address_of(SERVER);
        assert(tcp_connect(connection, &server, PORT, begin) == ERR_OK);
        everypath_when_quiet(check_both_have_the_message);
    }
}

int main(void) {
    for (int i = 0; i < MESSAGE_SIZE; i++)
        message[i] = (unsigned char)(7 * i + 1);
    ip4_addr_t own = address_of(everypath_node_id()), mask;
    IP4_ADDR(&mask, 255, 255, 255, 0);
    lwip_init();
    netif_add(&interface, &own, &mask, IP4_ADDR_ANY4, NULL, set_up, ip4_input);
    netif_set_link_up(&interface);
    netif_set_up(&interface);
    open_connection();
    for (;;) {
        unsigned char bytes[LARGEST_PACKET];
        u32_t wait = sys_timeouts_sleeptime();
        long milliseconds = wait == SYS_TIMEOUTS_SLEEPTIME_INFINITE ? -1 : (long)wait;
        long size = everypath_receive_packet(bytes, sizeof bytes, NULL, milliseconds);
        if (size >= 0) {
            struct pbuf *packet = pbuf_alloc(PBUF_RAW, (u16_t)size, PBUF_POOL);
            assert(packet && pbuf_take(packet, bytes, (u16_t)size) == ERR_OK);
            interface.input(packet, &interface);
        }
        sys_check_timeouts();
    }
}
