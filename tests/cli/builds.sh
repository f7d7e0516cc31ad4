# shellcheck shell=bash

cc() { "$EVERYPATH" cc "$@"; }

runs() { exits "$1" "$EVERYPATH" run --out out "${@:2}"; }

replays() {
  exits 0 "$EVERYPATH" replay out "${@:2}"
  says "$1 as predicted"
}

# A library with three paths, a file that nothing needs, and a harness.
library() {
  echo 'int sign(int x) { if (x < 0) return 2; if (x > 0) return 1; return 0; }' >sign.c
  echo 'int missing(void); int main(void) { return missing(); } int abs(int x) { return 9; }' >other.c
  program <<<'int sign(int); int main(void) { return sign(klee_int("x")); }'
}

test_the_compiler_behaves_as_clang_does() {
  echo 'int main(void) { return 7 }' >broken.c
  exits 1 "$CLANG" -c broken.c
  mv stderr expected
  exits 1 "$EVERYPATH" cc -c broken.c
  diff expected stderr
  echo 'int seven(void); int main(void) { return seven(); }' >main.c
  echo 'int seven(void) { return 7; }' >seven.c
  for flag in -E -S -M; do
    diff <("$CLANG" "$flag" main.c -o -) <(cc "$flag" main.c -o -)
  done
  cc -S seven.c
  exits 0 "$EVERYPATH" cc -Werror -c seven.s
  [[ ! -s stderr ]]
  ln -s "$EVERYPATH" everypath-cc
  ./everypath-cc -Werror main.c seven.o
  exits 7 ./a.out
  "$(dirname "$EVERYPATH")/everypath-cc" -MD -c main.c seven.c
  [[ -s main.d && $(nm seven.o 2>&1) == *' T seven' ]]
}

test_bitcode_survives_archives_stripping_and_moving() {
  mkdir tree && cd tree || return
  echo '-O2 -g0 -flto -ffunction-sections -c -o "the part.o"' >flags
  cc @flags -x c - <<<'int add(int x) { return x + 2147483647; }'
  ar rcs libpart.a 'the part.o'
  echo 'int add(int); int main(int count, char **words) { return add(count) > 0; }' >main.c
  cc -O2 main.c -L. -lpart -Wl,--gc-sections -o tool
  strip tool
  cd .. && mv tree/tool . && rm -r tree
  runs 1 tool
  summary_has "[(bug['kind'], bug['line']) for bug in bugs] == [('signed-overflow', 1)]"
}

test_paths_are_those_of_the_source_unless_asked() {
  library
  cc -O2 -c sign.c
  runs 0 program.c sign.o
  summary_has "complete" "paths['completed'] == 3"
  replays 3
  runs 0 program.c sign.o -O2
  summary_has "complete" "paths['completed'] == 1"
}

test_inline_and_fortified_headers_reach_the_runtime() {
  cat >tool.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
  char copy[4];
  putchar_unlocked('a');
  printf("%d\n", atoi("12"));
  strcpy(copy, words[1]);
  return copy[0];
}
END
  cc -O2 -D_FORTIFY_SOURCE=2 tool.c -o tool
  runs 0 tool -- abc
  replays 1
  runs 1 tool -- abcd
  summary_has "[(bug['file'], bug['line']) for bug in bugs] == [('tool.c', 8)]"
}

test_a_rebuilt_executable_is_read_again() {
  for status in 4 5 4; do
    cc -x c - -o tool <<<"int main(void) { return $status; }"
    runs 0 tool
    "$EVERYPATH" show out | grep "returns $status"
  done
}

test_an_archive_gives_only_what_is_needed() {
  library
  cc -c sign.c other.c
  for mode in rcs rcsT; do
    ar "$mode" "lib$mode.a" other.o sign.o
    runs 0 program.c "lib$mode.a"
    summary_has "complete" "paths['completed'] == 3"
  done
}

test_shared_libraries_link_as_they_do_natively() {
  mkdir lib
  cat >one.c <<'END'
__attribute__((visibility("hidden"))) int private(void) { return 1; }
int public(void) { return 2; }
int deep(void);
int one(void) { return private() + public() + deep(); }
END
  echo 'int deep(void) { return 4; } int private(void) { return 8; }' >two.c
  echo 'int one(void), private(void); int public(void) { return 16; }
    int main(void) { return one() + private(); }' >main.c
  cc -shared -fPIC two.c -o lib/libtwo.so
  cc -shared -fPIC one.c -Llib -ltwo -Wl,-rpath,\$ORIGIN -o lib/libone.so
  cc main.c -Llib -lone -ltwo -Wl,-rpath,\$ORIGIN/lib -o tool
  exits 29 ./tool
  runs 0 tool
  "$EVERYPATH" show out | grep 'returns 29'
  mv lib elsewhere
  runs 3 tool
  says "cannot find the library libone.so"
  LD_LIBRARY_PATH=elsewhere runs 0 tool
  rm -r elsewhere tool
  replays 1
}

test_libraries_start_before_what_needs_them() {
  local start='__attribute__((constructor)) static void start(void)'
  echo "int total; $start { total = 1; }" >low.c
  echo "extern int total; $start { total = total * 3 + 1; } void high(void) {}" >high.c
  echo "extern int total; $start { total *= 5; } void high(void); int main(void) { high(); return total; }" >main.c
  cc -shared -fPIC low.c -o liblow.so
  cc -shared -fPIC high.c -L. -llow -Wl,-rpath,\$ORIGIN -o libhigh.so
  cc main.c -L. -llow -lhigh -Wl,-rpath,\$ORIGIN -o tool
  exits 20 ./tool
  runs 0 tool
  "$EVERYPATH" show out | grep 'returns 20'
  replays 1
}

test_a_library_without_bitcode_is_named_and_replayed() {
  echo 'int closed(void) { return 5; } int variable;' >closed.c
  "$CLANG" -shared -fPIC closed.c -o libclosed.so
  echo 'int closed(void); int maybe(int x) { return x ? closed() : 0; }' >open.c
  cc -shared -fPIC open.c -L. -lclosed -Wl,-rpath,"$PWD" -o libopen.so
  program <<<'int maybe(int); int main(void) { return maybe(klee_int("x")); }'
  runs 0 program.c libopen.so
  says "libclosed.so carries no bitcode"
  never_says libc.so
  summary_has "not complete" "paths['completed'] == 1" "reasons == {'unknown-function'}"
  replays 1
  grep -F libclosed.so out/run.json
}

test_wrapped_functions_stay_wrapped() {
  echo 'int value(void) { return 1; }' >value.c
  echo 'int value(void), __real_value(void); int __wrap_value(void) { return __real_value() + 2; }
    int main(void) { return value(); }' >main.c
  cc main.c value.c -Wl,--wrap=value -o tool
  exits 3 ./tool
  runs 0 tool
  "$EVERYPATH" show out | grep 'returns 3'
}

test_files_without_bitcode_say_how_to_get_it() {
  echo 'int main(void) { return 0; }' >main.c
  "$CLANG" main.c -o plain
  refuses "CC=everypath-cc" run plain
  cc main.c -o tool
  head -c 3000 tool >short
  refuses "cannot read short" run short
  echo '{' >compile_commands.json
  refuses "not a compilation database" run main.c compile_commands.json
}

test_a_database_gives_only_what_is_needed() {
  library
  mkdir -p build include
  echo '#define LIMIT (BASE + 1)' >include/limit.h
  printf '#include <assert.h>\n#include <limit.h>\nint check(int x) { assert(x != LIMIT); return 0; }' >check.c
  echo 'int main(void) { return 9; } int helper(void) { return 0; }' >tool.c
  echo 'not C' >broken.c
  cat >build/compile_commands.json <<END
[{"directory": "$PWD/build", "file": "../other.c", "arguments": ["gcc", "-c", "../other.c"]},
 {"directory": "$PWD/build", "file": "../tool.c", "command": "gcc -c ../tool.c"},
 {"directory": "$PWD/build", "file": "../broken.c", "command": "gcc -c ../broken.c"},
 {"directory": "$PWD/build", "file": "../sign.c", "command": "ccache gcc -O3 -MD -MF sign.d -o sign.o -c ../sign.c"},
 {"directory": "$PWD/build", "file": "$PWD/check.c", "command": "cc -I ../include '-DBASE=(2 + 2)' -DNDEBUG -c ../check.c"}]
END
  program <<'END'
#include <limit.h>
int sign(int), check(int), helper(void);
int main(void) {
  int x = klee_int("x"), (*absolute)(int) = abs;
  klee_assert(absolute(-1) == 1);
  return sign(x) + check(x) + helper();
}
END
  runs 0 program.c build/compile_commands.json
  says NDEBUG "broken.c is left out"
  summary_has "complete" "paths['completed'] == 3"
  replays 3
  [[ $(ls build) == compile_commands.json ]]
  runs 1 program.c build/compile_commands.json --clang-flag=-UNDEBUG
  says "x = 5"
  never_says "defines NDEBUG"
  refuses "define \`main\`" run build/compile_commands.json
}

test_stubs_replace_static_and_library_functions() {
  echo 'static int secret(void) { return 1; } int first(void) { return secret(); }' >first.c
  program <<'END'
static int secret(void) { return 2; }
int first(void), slow(void);
int fake_secret(void) { return 10; }
int fake_atoi(const char *text) { return atoi(text) + 30; }
long other_type(long x) { return x; }
int main(void) {
  int (*read)(const char *) = atoi;
  return first() + secret() + read("4") + (slow() >= 0);
}
END
  explores 0 first.c --stub secret=fake_secret --stub atoi=fake_atoi --stub slow=rand
  summary_has "complete" "len(assumes) == 3"
  "$EVERYPATH" show out | grep 'returns 55'
  replays 1
  refuses "nothing defines \`absent\`" run program.c --stub secret=absent
  refuses "neither defines nor calls" run program.c --stub secrte=fake_secret
  refuses "does not fit" run program.c --stub secret=other_type
  refuses "more than once" run program.c --stub secret=fake_secret --havoc secret
  refuses "the run starts there" run program.c --stub main=fake_secret
}

test_havoc_returns_a_new_input_for_each_call() {
  program <<'END'
struct big { long a, b, c; };
struct big measure(int);
_Bool is_ready(void);
char *name(void);
static short sensor(void) { return 0; }
static void reset(void) { abort(); }
int main(void) {
  reset();
  if (sensor() == -3 && sensor() == 4 && is_ready() && measure(1).c == 5)
    return 1;
  return 0;
}
char *unused(void) { return name(); }
END
  explores 0 --havoc sensor --havoc reset --havoc is_ready --havoc measure
  summary_has "complete" "paths['completed'] == 5" "len(assumes) == 4"
  replays 5
  refuses "returns a pointer" run program.c --havoc name
  refuses "never returning" run program.c --havoc abort
}

test_a_fuzzing_harness_runs_as_it_is() {
  program <<'END'
static int is_ready;
int LLVMFuzzerInitialize(int *count, char ***words) { is_ready = *count == 1; return 0; }
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  klee_assert(is_ready);
  if (size == 5 && data[0] == 'x')
    return data[5];
  return 0;
}
END
  explores 0 --max-len 4 --alloc-may-fail
  says "at most 4 bytes"
  summary_has "complete" "paths['completed'] == 5" "coverage['covered_instructions'] > 0"
  replays 5
  explores 1
  summary_has "[(bug['kind'], bug['line']) for bug in bugs] == [('out-of-bounds', 6)]" "'16 bytes' in assumes[0]"
  "$EVERYPATH" replay --sanitize out | grep confirmed
}

test_a_cxx_harness_needs_no_library() {
  cat >harness.cc <<'END'
#include <stddef.h>
struct Shape { virtual int sides() = 0; virtual ~Shape() {} };
struct Square : Shape { int sides() override { return 4; } };
struct Table { int *cells = new int[4](); ~Table() { delete[] cells; } };
extern "C" int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  static Table table;
  Shape *shape = new Square;
  if (size == 1 && data[0] <= shape->sides())
    table.cells[data[0]]++;
  delete shape;
  return 0;
}
END
  runs 1 harness.cc --max-len 1
  summary_has "complete" "[(bug['kind'], bug['line']) for bug in bugs] == [('out-of-bounds', 9)]"
  "$EVERYPATH" replay --sanitize out | grep confirmed
}

test_the_processor_is_a_baseline_one() {
  [[ $(uname -m) == x86_64 ]] || return 0
  program <<'END'
#include <cpuid.h>
static int plain(void) { return 1; }
static int fast(void) { return 2; }
static int (*choose(void))(void) { __builtin_cpu_init(); return __builtin_cpu_supports("avx2") ? fast : plain; }
int chosen(void) __attribute__((ifunc("choose")));
__attribute__((target_clones("avx2", "default"))) int cloned(int x) { return x + 1; }
int main(void) {
  unsigned a, b, c, d;
  klee_assert(__get_cpuid(1, &a, &b, &c, &d) && d & bit_SSE2 && c == 0);
  klee_assert(!__get_cpuid_count(7, 0, &a, &b, &c, &d));
  __cpuid_count(7, 0, a, b, c, d);
  klee_assert(b == 0);
  __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  klee_assert(a == 3 && d == 0);
  klee_assert(__builtin_cpu_supports("sse2") && __builtin_cpu_supports("x86-64") && !__builtin_cpu_supports("popcnt"));
  klee_assert(chosen() == 1 && cloned(1) == 2);
}
END
  for flags in -O0 -O2; do
    explores 0 "$flags"
    summary_has "complete" "'SSE2' in assumes[0]"
  done
}

test_simple_assembly_computes_what_it_does_natively() {
  [[ $(uname -m) == x86_64 ]] || return 0
  program <<'END'
int main(void) {
  unsigned x = 0x12345678, turns = 37;
  unsigned short half = 0x1234;
  unsigned long wide = 0x1122334455667788, copy;
  __asm__("bswap %0" : "+r"(x));
  __asm__("roll %%cl, %0" : "+r"(x) : "c"(turns));
  __asm__("rorl %1, %0" : "+r"(x) : "I"(3));
  __asm__("rorw $8, %w0" : "=r"(half) : "0"(half));
  __asm__("bswapq %0\n\trolq $13, %0" : "+r"(wide));
  __asm__ volatile("rep; nop # wait");
  __asm__("" : "=r"(copy) : "0"(wide));
  printf("%x %x %lx\n", x, half, copy);
  for (int round = 0; round < 40; round++) {
    unsigned long low, high, first, last;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "%0"(wide), "rm"(copy));
    __asm__("addq %3, %q1; adcq %2, %q0" : "+r"(high), "+&r"(low) : "rme"(wide), "rme"(copy));
    __asm__("subq %2, %q1; sbbq $0, %q0" : "+r"(high), "+&r"(low) : "rme"(wide));
    __asm__("divq %4" : "=a"(wide), "=d"(copy) : "0"(low), "1"(high >> 1), "rm"(high | 1));
    __asm__("bsr %1, %0" : "=r"(last) : "rm"(copy | 1));
    __asm__("rep; bsf %1, %q0" : "=r"(first) : "rm"(wide | 256));
    __asm__("addl %k1, %0; adcl $0, %0" : "+r"(x) : "r"(low));
    printf("%lx %lx %lu %lu %x\n", wide, copy, first, last, x);
  }
  if (klee_int("x"))
    __asm__("btcl $1, %0" : "+r"(x));
}
END
  explores 0
  summary_has "paths['completed'] == 1" "paths['cut'] == 1"
  replays 1
}

test_aligned_variadic_arguments_are_read_where_they_are() {
  program <<'END'
#include <stdarg.h>
struct pair { _Alignas(16) long low; long high; };
struct big { long words[3]; };
__attribute__((noinline)) void show(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') printf("%d ", va_arg(list, int));
    if (*kinds == 'd') printf("%g ", va_arg(list, double));
    if (*kinds == 'l') printf("%Lg ", va_arg(list, long double));
    if (*kinds == 'b') printf("%ld ", va_arg(list, struct big).words[2]);
    if (*kinds == 'w') { __int128 w = va_arg(list, __int128); printf("%ld:%ld ", (long)(w >> 64), (long)w); }
    if (*kinds == 'p') { struct pair p = va_arg(list, struct pair); printf("%ld:%ld ", p.high, p.low); }
  }
  va_end(list);
}
int main(void) {
  __int128 w = (__int128)5 << 64 | 6;
  struct pair p = {7, 8};
  show("iwp", 1, w, p);
  show("ipiw", 1, p, 2, w);
  show("diwlbpiwdi", 1.5, 1, w, 2.5L, (struct big){{1, 2, 3}}, p, 2, w, 3.5, 4);
  show("dddddddddwi", 1., 2., 3., 4., 5., 6., 7., 8., 9., w, 3);
}
END
  for flags in -O0 -O2; do
    explores 0 "$flags"
    summary_has "complete"
    replays 1
  done
}
