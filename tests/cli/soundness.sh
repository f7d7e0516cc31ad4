# shellcheck shell=bash
# Programs on which it is easy to miss a bug or a path, or to see one that is not there.

# Takes the statements of `main`, and reads any other definitions.
main_is() {
  {
    printf '#include <%s.h>\n' stdint stdio stdlib string
    cat
    echo "int main(void) { $1 }"
  } | program
}

finds_only() {
  explores 1 --max-time=60s
  summary_has complete "[bug['kind'] for bug in bugs] == ['$1']"
}

is_clean() {
  explores 0 --max-time=60s
  summary_has complete
}

test_tagged_pointer_outlives_its_local() {
  main_is 'return use(leak());' <<'END'
static uintptr_t leak(void) { int local[2] = {1, 2}; return (uintptr_t)local | 1; }
static int use(uintptr_t tagged) { int other[2] = {3, 4}; return *(int *)(tagged - 1) + other[0]; }
END
  finds_only use-after-return
}

test_pointer_copied_by_bytes_keeps_its_bounds() {
  main_is 'char *from = first, *to;
    for (size_t i = 0; i < sizeof to; i++) ((char *)&to)[i] = ((char *)&from)[i];
    return to[second - first];' <<<'char first[8], second[8];'
  finds_only out-of-bounds
}

test_shrinking_a_block_loses_a_pointer() {
  main_is 'kept = malloc(16); kept[1] = malloc(4); kept = realloc(kept, 8 * klee_range(1, 3, "n"));' <<<'void **kept;'
  finds_only leak
}

test_pointer_masked_away_keeps_nothing() {
  main_is 'kept = (uintptr_t)malloc(4) & -(uintptr_t)klee_range(0, 2, "n");' <<<'uintptr_t kept;'
  finds_only leak
}

test_array_whose_size_wraps_overflows_the_stack() {
  main_is 'int array[length]; array[0] = 0; return array[0];' <<<'size_t length = (1ul << 62) + 1;'
  finds_only stack-overflow
}

test_unaligned_pointer_keeps_its_block_at_any_offset() {
  main_is 'for (int i = 0; i < 128; i++) rows[i].block = malloc(1);' \
    <<<'struct __attribute__((packed)) { char tag; void *block; } rows[128];'
  is_clean
}

test_cursor_moved_after_realloc_is_valid() {
  main_is 'char *old = malloc(4), *cursor = old + 2, *new = realloc(old, 64);
    cursor += new - old; *cursor = 1; free(new);' </dev/null
  is_clean
}

test_huge_block_is_searched_for_pointers_quickly() {
  main_is 'kept = realloc(calloc(1, 16), 8ul << 30);' <<<'char *kept;'
  is_clean
}

test_time_limit_holds_between_long_copies() {
  main_is 'for (;; from[5]++) memcpy(to, from, sizeof to);' <<<'char from[1 << 23], to[1 << 23];'
  exits 3 timeout -s KILL 20 "$EVERYPATH" run program.c --out out --max-time=1s
}

# Only the solver knows that `x` is 2 before the branch. A rebuilt path must not know more or less than it did.
test_rebuilt_paths_keep_their_course() {
  main_is 'unsigned x = klee_range(0, 4, "x"); klee_assume(x * x == 4);
    if (x != 2) return 9;
    volatile size_t length = strlen(texts[x]);
    unsigned char bytes[13]; klee_make_symbolic(bytes, sizeof bytes, "bytes");
    for (int i = 0; i < 13; i++) {
      for (size_t at = 0; at < sizeof ballast; at += 128) ballast[at] = i;
      if (bytes[i] > 7) length++;
    }' <<<'char texts[4][64] = {"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "b", "c", "dd"}, ballast[16384];'
  explores 0 --tests=none --jobs=1 --search=bfs --max-memory=250M
  summary_has complete "paths['completed'] == 8192" 'rebuilt_paths > 0'
}

test_queries_put_aside_change_no_count() {
  main_is 'unsigned a = klee_range(2, 60000, "a"), b = klee_range(2, 60000, "b"), found = 0;
    if (a * b == 1022117) found++;
    if (a * b == 1000003) found++;
    switch (a * b ^ a) { case 2500777: found++; break; case 7700123: found += 2; }
    int signed_product = 2147483647 - 1040398 + (int)(a * b == 1040399) * 1040399;
    return found + (signed_product & 1);' </dev/null
  local search
  for search in dfs mixed; do
    explores 1 --search=$search --max-solver-time=5min
    summary_has complete
    python3 -c 'import json; s = json.load(open("out/summary.json")); print(s["paths"], s["most_constrained"]["constraints"])' >$search
  done
  cmp dfs mixed
}

test_time_limit_holds_in_nested_symbolic_copies() {
  main_is 'size_t length = klee_range(1, 12, "length");
    memset(buffer, 1, length);
    for (size_t copies = 1; copies < 40; copies++) memcpy(buffer + copies * length, buffer, length);
    for (;;) { memmove(buffer + length, buffer, length * 600); fwrite(buffer, length, 600, stdout); }' <<<'char buffer[8192];'
  exits 3 timeout -s KILL 30 "$EVERYPATH" run program.c --out out --max-time=2s --tests=none
}
