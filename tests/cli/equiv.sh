# shellcheck shell=bash

# Compares into the folder out. Takes the expected status, the sides, and flags.
compares() { exits "$1" "$EVERYPATH" equiv --out out "${@:2}"; }

test_sides_keep_their_own_names_and_headers() {
  mkdir old 'new "one"'
  echo '#define LIMIT 100' >old/limit.h
  echo '#define LIMIT (99 + 1)' >'new "one"/limit.h'
  cat >old/clamp.c <<'END'
#include "limit.h"
int pick(int a, int b) { if (a < b) return a; return b; }
static int clamp(int x) { return pick(x, LIMIT); }
int main(void) { return 0; }
END
  printf '\xef\xbb\xbf#include "limit.h"\r\nint pick(int a, int b) { return a > b; }\r\n%s\r\nint main(void) { return 1; }' \
    'inline int clamp(int x) { return pick(x, LIMIT) ? LIMIT : x; }' >'new "one"/clamp.c'
  compares 0 old/clamp.c:clamp 'new "one"/clamp.c:clamp'
  says 'are equal'
  echo '#define LIMIT 101' >old/limit.h
  compares 1 old/clamp.c:clamp 'new "one"/clamp.c:clamp'
  says 'returns 101' 'returns 100'
}

test_a_difference_replays_with_and_without_its_sources() {
  echo 'int abs(int x) { return x == 77 ? 0 : x & 255; }' >a.c
  echo 'int abs(int x) { return x & 255; }' >b.c
  compares 1 a.c:abs b.c:abs
  says 'x = 77' 'a.c:abs: returns 0' 'b.c:abs: returns 77'
  exits 0 "$EVERYPATH" replay out/test000001.ktest
  says confirmed
  mv out moved
  rm a.c b.c
  exits 0 "$EVERYPATH" replay moved/test000001.ktest
  says confirmed
}

test_structs_are_compared_without_padding_on_valid_values() {
  cat >a.c <<'END'
enum mode { OFF = -1, ON = 4 };
typedef struct { char tag; struct { short v[2]; } in[2]; unsigned low : 3; _Bool flag; enum mode mode; } item;
item copy(item x) { x.low++; return x; }
item build(item x) {
  item y;
  y.tag = x.tag, y.in[0] = x.in[0], y.in[1] = x.in[1], y.low = x.low + 1, y.flag = *(char *)&x.flag == 1;
  y.mode = x.mode == ON ? ON : OFF;
  return y;
}
item wrong(item x) { x.low++; x.in[1].v[1] ^= x.tag == 'q'; return x; }
item partial(item x) { item y; y.tag = x.tag; return y; }
END
  compares 0 a.c:copy a.c:build
  says 'named values'
  compares 1 a.c:copy a.c:wrong
  says ".tag = 'q'"
  compares 1 a.c:copy a.c:partial
  says 'a.c:partial leaves part of its result unset'
}

test_buffers_and_pointers_into_them_are_compared() {
  cat >a.c <<'END'
#include <string.h>
void clear(void *p) { memset(p, 0, 3); }
void loop(unsigned char *bytes) { for (int i = 0; i < 3; i++) bytes[i] = 0; }
void beyond(char *p) { memset(p, 0, 4); }
char *find(char *s) { return memchr(s, 'x', 3); }
char *first(char *s) { for (int i = 0; i < 3; i++) if (s[i] == 'x') return s + i; return 0; }
char *last(char *s) { for (int i = 3; i--;) if (s[i] == 'x') return s + i; return 0; }
END
  compares 0 a.c:clear a.c:loop --size bytes=4
  says '--size p=4'
  compares 1 a.c:clear a.c:beyond --size p=4
  says 'leaves p = '
  compares 1 a.c:clear a.c:beyond --size p=3
  says 'a.c:beyond has a bug of its own' out-of-bounds
  compares 0 a.c:find a.c:first --size s=3
  compares 1 a.c:find a.c:last --size s=3
  says 'returns s + '
}

test_globals_are_inputs_and_outputs() {
  cat >a.c <<'END'
int level;
extern int shared;
static int table[2] = {1, 2};
void step(void) { level ^= 1; }
void skip(void) { if (level != 9) level ^= 1; }
int look(unsigned i) { return table[i & 1]; }
void one(void) { shared = 1; }
void two(void) { shared = 2; }
END
  sed 's/{1, 2}/{1, 3}/' a.c >b.c
  echo 'int shared; int main(void) { return 0; }' >shared.c
  compares 1 a.c:step b.c:skip
  says 'level = 9'
  compares 0 a.c:step b.c:skip --ignore-global level
  says 'is not compared'
  compares 1 a.c:look b.c:look
  compares 1 a.c:one b.c:two shared.c
  says 'leaves shared = 2'
}

test_own_bugs_and_requirements() {
  cat >a.c <<'END'
int add(int a, int b) { return a + b; }
int wrap(int a, int b) { return (unsigned)a + b; }
static _Bool small(int a, int b) { return a == (short)a && b == (short)b; }
int never(int a, int b) { return a > b && b > a; }
END
  compares 1 a.c:wrap a.c:add
  says 'a.c:add has a bug of its own' signed-overflow
  exits 0 "$EVERYPATH" replay --sanitize out/test000001.ktest
  says ': confirmed'
  compares 0 a.c:wrap a.c:add --requires small
  compares 3 a.c:wrap a.c:add --requires never
  says 'admits no input'
}

test_floats_differ_in_bits_unless_both_are_nan() {
  cat >a.c <<'END'
float same(float x) { return x; }
float quiet(float x) { return x != x ? __builtin_nanf("") : x; }
float plus(float x) { return x + 0.0f; }
END
  compares 0 a.c:same a.c:quiet
  compares 1 a.c:same a.c:plus
  says 'x = -0'
}

test_a_side_that_exits_is_never_equal() {
  cat >a.c <<'END'
#include <stdlib.h>
#include <unistd.h>
int same(int x) { return x; }
int leaves(int x) { if (x == 3) exit(0); return x; }
int flees(int x) { if (x == 3) _exit(0); return x; }
END
  compares 3 a.c:leaves a.c:same
  compares 3 a.c:same a.c:flees
  says 'ends the program'
}

test_unwind_bounds_only_the_users_loops() {
  cat >a.c <<'END'
long slow(unsigned char n) { long sum = 0; while (n--) sum += 3; return sum; }
long quick(unsigned char n) { return 3 * n; }
END
  compares 0 a.c:quick a.c:quick --unwind 2
  compares 3 a.c:slow a.c:quick --unwind 2
  says 'bounded: '
  compares 0 a.c:slow a.c:quick
}

test_bad_sides_are_refused() {
  cat >a.c <<'END'
int one(int a) { return a; }
int two(int a, int b) { return a; }
int wide(long a) { return a; }
int get(int *p) { return *p; }
int call(int (*f)(void)) { return f(); }
END
  echo 'int one(int a) { return }' >broken.c
  refuses 'name one that it defines: one' equiv a.c:onw a.c:one
  refuses 'number of parameters' equiv a.c:one a.c:two
  refuses 'int wide(long a)' equiv a.c:one a.c:wide
  refuses 'pass --size p=N' equiv a.c:get a.c:get
  refuses 'no pointer parameter' equiv a.c:get a.c:get --size q=1
  refuses 'smaller --size' equiv a.c:get a.c:get --size p=99999999999
  refuses 'is a pointer to a function' equiv a.c:call a.c:call
  refuses 'same parameters' equiv a.c:one a.c:one --requires two
  refuses 'neither side' equiv a.c:one a.c:one --requires absent
  refuses 'broken.c:1' equiv a.c:one broken.c:one
  refuses 'cannot read absent.c' equiv a.c:one absent.c:one
  refuses 'a.c:FUNCTION' equiv a.c:one a.c
  [[ ! -e everypath-out-0 ]]
}

test_a_side_that_does_not_return_is_not_equal() {
  cat >ends.c <<'END'
#include <signal.h>
#include <stdlib.h>
int same(int x) { return x; }
int killed(int x) { if (x == 3) raise(SIGKILL); return x; }
int aborted(int x) { if (x == 3) abort(); return x; }
END
  compares 3 ends.c:same ends.c:killed
  says 'ends the program'
  compares 3 ends.c:same ends.c:aborted --checks=-abort
  exits 3 "$EVERYPATH" extract ends.c --function killed
}

test_a_lost_write_to_an_external_variable_is_not_equal() {
  echo 'extern int errors; int check(int x) { errors += x < 0; return x; }' >old.c
  echo 'extern int errors; int check(int x) { return x; }' >new.c
  echo 'int errors;' >errors.c
  refuses '--ignore-global errors' equiv old.c:check new.c:check errors.c
  compares 0 old.c:check new.c:check errors.c --ignore-global errors
  refuses 'leave out --alloc-may-fail' equiv new.c:check new.c:check --alloc-may-fail
  refuses 'missing.c is not a file' equiv new.c missing.c
}
