# shellcheck shell=bash

# Takes the body of `main`, and declarations.
nodes() {
  cp "$TESTS/networks/nodes.h" .
  printf '#include "nodes.h"\n%s\nint main(void) {\n%s;\nreturn 0;\n}\n' "${2:-}" "$1" >program.c
}

# Takes all that the paths give to OUTCOME, and flags.
has_outcomes() {
  explores 0 "${@:2}"
  summary_has complete "{text.split()[-1] for text in messages} == set('$1'.split())"
}

has_paths() { summary_has "paths['completed'] == $1" "paths['excluded'] == 0"; }

assumes() { summary_has "any('$1' in line for line in assumes)"; }

# Takes the example, its fault, and flags.
needs_its_fault() {
  cp "$TESTS/../examples/networks/$1.c" program.c
  explores 0 "${@:3}"
  summary_has complete
  explores 1 "$2" "${@:3}"
  summary_has complete "{bug['kind'] for bug in bugs} == {'assertion'}"
  assumes "${2/=/ }"
  explores 0 -DFIXED "$2" "${@:3}"
  summary_has complete
}

test_stop_and_wait_fails_with_a_duplicate() {
  needs_its_fault stop_and_wait --duplicate=1 --nodes=2
  explores 0 -DFIXED --nodes=2 --drop=1 --duplicate=1 --reorder=1
  summary_has complete
}

test_two_phase_commit_fails_with_a_reboot() {
  needs_its_fault two_phase_commit --reboot=1 --nodes=3 --topology=star
}

test_sockets_act_as_those_of_linux() {
  local program
  for program in "$TESTS"/networks/native_*.c; do
    "$CLANG" -Wall -Werror "$program" -o native
    ./native >expected
    exits 0 "$EVERYPATH" run "$program" --nodes=1 --out out
    summary_has complete 'len(files) == 1'
    "$EVERYPATH" show out/*.ktest --stdout | diff -u expected -
  done
}

test_paths_grow_linearly_on_a_line() {
  cp "$TESTS/../bench/network/relay.c" program.c
  explores 0 --nodes=8 --topology=line --drop=1
  has_paths 15
}

test_each_order_at_one_node_is_tried_once() {
  nodes 'if (NODE) say(0, "_abc"[NODE]); else { char a = hear(-1), b = hear(-1); OUTCOME("%c%c%c", a, b, hear(-1)); }'
  has_outcomes 'abc acb bac bca cab cba' --nodes=4
  has_paths 6
  nodes 'if (NODE) hear(-1); else say(EVERYPATH_NEIGHBOURS, 1)'
  explores 0 --nodes=5 --topology=star
  has_paths 1
}

test_a_packet_that_is_yet_to_be_sent_can_come_first() {
  nodes 'if (NODE == 1) say(0, 97), say(2, 98); else if (NODE == 2) say(0, hear(-1)); else OUTCOME("%c", hear(-1))'
  has_outcomes 'a b' --nodes=3
}

test_each_fault_is_tried_once() {
  nodes 'char heard[9] = "", *end = heard;
    if (NODE) say(0, 97), say(0, 98); else { while ((*end++ = hear(10)) != 45) {} OUTCOME("%s", heard); }'
  has_outcomes 'ab-' --nodes=2
  has_outcomes 'ab- a- b- -' --nodes=2 --drop=2
  has_paths 4
  has_outcomes 'ab- aab- abb-' --nodes=2 --duplicate=1
  has_paths 3
  has_outcomes 'ab- ba- a- b-' --nodes=2 --reorder=1
}

test_nodes_share_one_time() {
  nodes 'if (NODE) sleep(2), say(0, 97); else { char c = hear(PATIENCE); OUTCOME("%c%d", c, milliseconds_now()); }'
  has_outcomes '-1999' --nodes=2 -DPATIENCE=1999
  has_outcomes '-2000 a2000' --nodes=2 -DPATIENCE=2000
  has_outcomes 'a2000' --nodes=2 -DPATIENCE=-1
  nodes 'if (NODE) usleep(1000 * klee_range(1, 99, "delay")), say(0, 97); else assert(hear(97) == 97)'
  explores 1 --nodes=2
  summary_has complete "paths['failed'] == 2"
  nodes 'alarm(3); signal(SIGALRM, ring); int size = recv(bound(SOCK_DGRAM, 7), &size, 1, 0)' \
    'static void ring(int signal) { OUTCOME("%d", milliseconds_now()); }'
  has_outcomes 3000 --nodes=2
}

test_loops_that_poll_let_the_others_run() {
  nodes 'if (NODE) { while (milliseconds_now() < 50) {} say(0, 97); } else { while (hear(0) != 97) {} OUTCOME("heard"); }'
  has_outcomes heard --nodes=2
  nodes 'for (;;) hear(0)'
  explores 0 --nodes=1 --max-virtual-time=10s
  assumes 'time ends after 10000 ms'
}

test_heartbeats_run_until_time_ends() {
  nodes 'everypath_when_quiet(report); for (;;) { say(!NODE, 97); sleep(1); while (hear(0) == 97) beats++; }' \
    'static int beats; static void report(void) { OUTCOME("%d", beats >= 9); }'
  has_outcomes 1 --nodes=2 --max-virtual-time=10s
  assumes 'time ends after'
}

test_topology_and_leaving_lose_packets() {
  nodes 'if (NODE) OUTCOME("%d%c", NODE, hear(5)); else say(1, 97), say(2, 97)'
  has_outcomes '1a 2-' --nodes=3 --topology=line
  nodes 'if (NODE) say(0, 97), sleep(2), say(0, 98);
    else { everypath_leave_network(); sleep(1); everypath_join_network(); OUTCOME("%c", hear(-1)); }'
  has_outcomes b --nodes=2
}

test_datagrams_reach_addresses_and_neighbours() {
  nodes 'int own = bound(SOCK_DGRAM, 7);
    struct sockaddr_in all = {AF_INET, htons(7), {INADDR_BROADCAST}}, from;
    if (NODE == 1) {
      assert(sendto(own, "x", 1, 0, (void *)&all, sizeof all) < 0 && errno == EACCES);
      setsockopt(own, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
      sendto(own, "x", 1, 0, (void *)&all, sizeof all);
    }
    recvfrom(own, &all, 1, 0, (void *)&from, &(socklen_t){sizeof from});
    OUTCOME("%d<%s", NODE, inet_ntoa(from.sin_addr))'
  has_outcomes '0<127.0.1.2 1<127.0.1.2 2<127.0.1.2' --nodes=4 --topology=line
  nodes 'if (NODE) return 0; int line = connected(SOCK_DGRAM, 1, 7); send(line, "x", 1, 0);
    OUTCOME("%d", recv(line, &line, 1, 0) < 0 && errno == ECONNREFUSED)'
  has_outcomes 1 --nodes=2
}

test_several_sockets_can_be_ready_at_once() {
  nodes 'if (NODE) { send(connected(SOCK_DGRAM, 0, NODE), "x", 1, 0); return 0; }
    struct pollfd both[] = {{bound(SOCK_DGRAM, 1), POLLIN}, {bound(SOCK_DGRAM, 2), POLLIN}};
    poll(both, 2, -1);
    OUTCOME("%d%d", both[0].revents, both[1].revents)'
  has_outcomes '10 01 11' --nodes=3
}

test_a_stream_arrives_joined_and_in_pieces() {
  nodes 'char text[9] = "";
    if (NODE) { int line = connected(SOCK_STREAM, 0, 7); write(line, "abc", 3); write(line, "d", 1); pause(); }
    read(accept(bound(SOCK_STREAM, 7), 0, 0), text, 8);
    OUTCOME("%s", text); pause()'
  has_outcomes 'abc abcd' --nodes=2 --drop=1 --duplicate=1
  has_outcomes 'a ab abc abcd' --nodes=2 --reorder=1
  nodes 'char text[99] = "";
    if (NODE) { FILE *line = fdopen(connected(SOCK_STREAM, 0, 7), "w"); fprintf(line, "%d:%s", 42, "x"); return fclose(line); }
    read(accept(bound(SOCK_STREAM, 7), 0, 0), text, 98);
    OUTCOME("%s", text)'
  has_outcomes '42:x' --nodes=2
}

test_connections_are_refused_and_reset() {
  nodes 'if (NODE) OUTCOME("%d", connected(SOCK_STREAM, 0, 7) < 0 && errno == ECONNREFUSED)'
  has_outcomes 1 --nodes=2
  nodes 'char byte;
    if (NODE == 0) { int line = accept(bound(SOCK_STREAM, 7), 0, 0); read(line, &byte, 1); write(line, "y", 1); pause(); }
    if (everypath_restarts()) return 0;
    int line = connected(SOCK_STREAM, 0, 7);
    write(line, "x", 1);
    OUTCOME("%s", read(line, &byte, 1) == 1 ? "answered" : errno == ECONNRESET ? "reset" : "other")'
  has_outcomes answered --nodes=2
  has_outcomes 'answered reset' --nodes=2 --reboot=1
  nodes 'if (NODE) return close(accept(bound(SOCK_STREAM, 7), 0, 0));
    int line = connected(SOCK_STREAM, 1, 7);
    write(line, "x", 1);
    OUTCOME("%s", send(line, "x", 1, MSG_NOSIGNAL) == 1 ? "sent" : errno == EPIPE ? "broken" : "reset")'
  has_outcomes 'sent broken reset' --nodes=2
  nodes 'char byte;
    if (NODE) return read(accept(bound(SOCK_STREAM, 7), 0, 0), &byte, 1);
    int line = connected(SOCK_STREAM, 1, 7);
    write(line, "x", 1);
    if (send(line, "y", 1, MSG_NOSIGNAL) == 1) OUTCOME("%s", read(line, &byte, 1) == 0 ? "end" : "reset")'
  has_outcomes 'end reset' --nodes=2
}

test_a_reboot_keeps_only_persistent_storage_and_the_time() {
  nodes 'everypath_persistent(&kept, sizeof kept, "kept");
    if (everypath_restarts()) { OUTCOME("%d%d@%d", kept, lost, milliseconds_now()); return 0; }
    lost = 1, kept = 1, sleep(1), kept = 2' 'static int kept, lost;'
  has_outcomes '00@0 10@0 10@1000 20@1000' --nodes=1 --reboot=1
}

test_nodes_have_their_own_files_leaks_and_statuses() {
  nodes 'assert(!fopen("file", "r") && fopen("file", "w")); printf("%d", NODE); if (NODE == 3) pause(); return NODE * 7'
  explores 0 --nodes=4
  [[ $("$EVERYPATH" show out/*.ktest --stdout) == 0123 ]]
  exits 0 "$EVERYPATH" show out
  says 7
  nodes 'if (NODE == 1) *(char *)malloc(1) = 0'
  explores 1 --nodes=3
  summary_has "[bug['kind'] for bug in bugs] == ['leak']"
}

test_payloads_and_lengths_stay_symbolic() {
  nodes 'char bytes[8];
    if (NODE) { klee_make_symbolic(bytes, 8, "bytes"); send(connected(TYPE, 0, 7), bytes, klee_range(1, 9, "size"), 0); pause(); }
    int line = bound(TYPE, 7), size = recv(TYPE == SOCK_STREAM ? accept(line, 0, 0) : line, bytes, 8, 0);
    assert(size != 5 || bytes[4] != 42)'
  local type
  for type in SOCK_DGRAM SOCK_STREAM; do
    explores 1 --nodes=2 -DTYPE=$type
    says 'size = 5'
    summary_has complete "paths['completed'] <= 3"
  done
}

test_one_server_gets_symbolic_packets() {
  local serve='char bytes[4], table[4] = ""; int is_open = 0, size;
    while ((size = RECEIVE) >= 0 && (size || !IS_STREAM)) {
      if (size == 2 && is_open) table[bytes[1] & 7] = 1;
      if (size == 1 && bytes[0] == 79) is_open = 1;
    }'
  local setting
  for setting in '0|0|everypath_receive_packet(bytes, 4, 0, -1)' 'bound(SOCK_DGRAM, 7)|0|recv(line, bytes, 4, 0)' \
    'accept(bound(SOCK_STREAM, 7), 0, 0)|1|read(line, bytes, 4)'; do
    IFS='|' read -r line is_stream receive <<<"$setting"
    nodes "int line = $line; $serve" "#define RECEIVE $receive"$'\n'"#define IS_STREAM $is_stream"
    explores 0 --sym-packets 1 4
    summary_has complete
    explores 1 --sym-packets 2 4
    says 'packet1_size = 1' 'packet2_size = 2'
  done
}

test_what_is_not_modelled_is_named() {
  nodes 'socket(AF_INET, SOCK_DGRAM, 0)'
  explores 3
  says '--nodes'
  nodes 'if (klee_int("way")) socket(AF_INET6, SOCK_DGRAM, 0); else fork()'
  explores 3 --nodes=1
  says 'IPv6' 'on a node of a network'
  nodes 'say(2, 0)'
  explores 1 --nodes=2
  says 'a node that does not exist'
}
