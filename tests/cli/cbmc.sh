# shellcheck shell=bash

# Writes a harness whose `main` has the body on standard input, after these declarations.
harness() {
  { printf '#include <stdlib.h>\n#include <string.h>\n%s\nint main(void) {\n' "$*" && cat && echo '}'; } >program.c
}

verifies() {
  rm -rf out
  exits "$1" "$EVERYPATH" verify --cbmc program.c --out out "${@:2}"
}

# The harness is proved, and with -DFAULT it is refuted by an input that fails natively too.
holds_until_faulted() {
  verifies 0
  verifies 1 -DFAULT
  replays "$@"
  says '"confirmed":1'
}

FAULT_IS_ONE=$'#ifndef FAULT\n#define FAULT 0\n#endif\n'

test_unset_locals_and_nondet_functions_are_inputs() {
  harness "$FAULT_IS_ONE" 'struct pair { int a; _Bool b; char c[20]; }; short nondet_short(void);
    struct pair nondet_pair(void); void __CPROVER_assume(int);
    struct pair any_pair(void) { struct pair made; return made; }' <<'END'
  struct pair first = any_pair(), second = nondet_pair();
  unsigned char count, sum = 0;
  __CPROVER_assume(count < 4);
  for (int round = 0; round < count; round++) {
    _Bool step;
    sum += step << round;
  }
  assert(first.b <= 1 && sum <= 7);
  __CPROVER_assert(!(FAULT && sum == 5 && first.a == 7 && second.c[19] == 8 && nondet_short() == -9), "all meet");
END
  holds_until_faulted
  verifies 1 -DFAULT
  says 'all meet' count nondet_short
}

test_unset_blocks_are_inputs_and_may_leak() {
  harness "$FAULT_IS_ONE" <<'END'
  unsigned char size;
  __CPROVER_assume(size > 2 && size < 9);
  char *bytes = malloc(size), *zeros = calloc(2, size), array[size];
  int *number = malloc(sizeof *number);
  char last = bytes[size - 1];
  bytes = realloc(bytes, size + 1);
  assert(bytes[size - 1] == last && zeros[size] == 0);
  assert(!(FAULT && last == 3 && bytes[size] == 4 && *number == 5 && array[size - 1] == 6));
END
  holds_until_faulted --sanitize
}

test_a_block_of_any_size_has_inputs_throughout() {
  harness "$FAULT_IS_ONE" <<'END'
  size_t size, first, second;
  char *bytes = malloc(size);
  __CPROVER_assume(bytes && first < size && second < size);
  char before = bytes[first];
  bytes[second] = 0;
  assert(first == second || bytes[first] == before);
  assert(!(FAULT && size < 99999 && first == 70001 && before == 42 && bytes[900] == 43));
END
  holds_until_faulted
}

test_too_many_unset_bytes_are_never_proved() {
  harness <<'END'
  size_t size, set = 0;
  __CPROVER_assume(size == 4000 || size == 4001);
  long *words = malloc(size);
  for (int index = 100; index < 200; index++)
    set += words[index] != 0;
  assert(set < 100);
END
  verifies 3
}

test_questions_about_pointers() {
  harness "$FAULT_IS_ONE" <<'END'
  unsigned char size, length, skip, choice;
  char local[4], *block = malloc(size), *pointer = choice == 0 ? NULL : choice == 1 ? local : block;
  __CPROVER_assume(length > 0);
  if (choice == 3)
    free(block);
  int room = choice == 0 || choice == 3 ? 0 : choice == 1 ? 4 : size;
  assert(__CPROVER_r_ok(pointer, length) == (length <= room));
  assert(__CPROVER_r_ok("text", 5) && !__CPROVER_w_ok("text", 1));
  __CPROVER_assume(skip < room);
  assert(__CPROVER_POINTER_OFFSET(pointer + skip) == skip && __CPROVER_OBJECT_SIZE(pointer) == room);
  assert(__CPROVER_same_object(pointer + skip, local) == !__CPROVER_DYNAMIC_OBJECT(pointer));
  assert(__CPROVER_w_ok(pointer + skip, room - skip + (FAULT && choice == 1)));
END
  holds_until_faulted --sanitize
}

test_an_unset_pointer_cannot_be_assumed_valid() {
  harness <<'END'
  char *pointer;
  __CPROVER_assume(__CPROVER_r_ok(pointer, 1));
END
  verifies 3
  says 'point it at a real block'
}

test_other_names() {
  harness "$FAULT_IS_ONE" 'int __CPROVER_uninterpreted_f(int);' <<'END'
  int x, y, pair[2] = {1, 2};
  assert(__CPROVER_overflow_plus(x, y) == ((long)x + y != (int)((long)x + y)));
  assert(x != y || __CPROVER_uninterpreted_f(x) == __CPROVER_uninterpreted_f(y));
  __CPROVER_havoc_slice(pair, sizeof(int));
  assert(pair[1] == 2);
  assert(!(FAULT && pair[0] == 9 && __CPROVER_uninterpreted_f(x) != __CPROVER_uninterpreted_f(y)));
END
  holds_until_faulted
}

test_quantifiers_with_a_range() {
  harness "$FAULT_IS_ONE" <<'END'
  unsigned char bytes[5];
  __CPROVER_assume(__CPROVER_forall { int i; (i > 0 && i < 5 - FAULT) ==> bytes[i] == i });
  assert(bytes[0] == 1 && bytes[1] == 1 ==> bytes[0] == bytes[1]);
  assert(!__CPROVER_exists { unsigned i; 1 <= i && i <= 4 && bytes[i] > 4 });
END
  holds_until_faulted
}

test_own_memcpy_and_static_functions() {
  harness "$FAULT_IS_ONE" 'int __CPROVER_file_local_library_c_twice(int);' <<'END'
  char from[2] = "a", to[2] = "b";
  memcpy(to, from, 2);
  assert(to[0] == 'b' && __CPROVER_file_local_library_c_twice(2) == 4);
END
  echo 'static int twice(int x) { return 2 * x; } int use(void) { return twice(1); }
    void *memcpy(void *to, const void *from, __CPROVER_size_t size) { return to; }' >library.c
  verifies 0 library.c
}

test_run_takes_the_flag() {
  harness <<<'int x; char *leak = malloc(1); if (x == 3 && *leak == 4) return 1;'
  explores 0 --cbmc
  summary_has complete 'len(files) == 3'
  replays
}

test_contracts_are_refused_by_name() {
  printf '/* __CPROVER_ensures */\nint f(int x)\n__CPROVER_requires(x > 0) { return x; }\nint main(void) {}\n' >program.c
  refuses "program.c:3: \`__CPROVER_requires\` is not supported" verify --cbmc program.c
  says everypath_use_spec
  harness <<<'for (int i = 0; i < 3; i++) __CPROVER_loop_invariant(i <= 3) {}'
  refuses '__CPROVER_loop_invariant' verify --cbmc program.c
  says everypath_invariant
  harness <<<'assert(__CPROVER_forall { int i; i < 3 || i >= 0 ==> 1 });'
  refuses '__CPROVER_forall' verify --cbmc program.c
  harness <<<'__CPROVER_fence("WRfence");'
  refuses '__CPROVER_fence' verify --cbmc program.c
}

test_a_missing_flag_is_pointed_out() {
  harness <<<'int x; __CPROVER_assume(x > 0);'
  refuses 'add --cbmc' verify program.c
  refuses 'leave out -O' verify --cbmc -O2 program.c
  harness <<<'__CPROVER_size_t size;'
  refuses 'add --cbmc' verify program.c
  harness <<<'return nondet_int();'
  exits 3 "$EVERYPATH" verify program.c --out out
  says 'add --cbmc'
}
