# shellcheck shell=bash

# Writes the harness of original.c, which is read from standard input, as program.c.
harnesses() {
  cat >original.c
  exits 0 "$EVERYPATH" harness original.c --out program.c "$@"
}

sorting() {
  cat <<'END'
#include <assert.h>
static void sort(int *items, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && items[j - 1] > items[j]; j--) {
      int item = items[j];
      items[j] = items[j - 1];
      items[j - 1] = item;
    }
}
static void test(void) {
  int items[] = {7, -2, 9, 4};
  sort(items, sizeof items / sizeof *items);
  assert(items[0] == -2);
}
int main(void) { test(); }
END
}

test_an_array_has_a_path_for_each_order() {
  sorting | harnesses
  says 'items  line 11: 4 elements, each from -2 to 9' 'unchecked: 1 assertion'
  explores 0
  summary_has complete 'len(files) == 24'
  replays
}

test_a_bound_keeps_the_other_elements() {
  sorting | harnesses --bound 1
  explores 0
  summary_has complete 'len(files) == 3'
}

test_each_kind_of_data_reaches_the_code() {
  harnesses <<'END'
#include <stdlib.h>
#define LIMIT 40
typedef unsigned char byte;
struct point { int x, y; const char *label; char tag[3]; };
static const short table[2][2] = {{1, 2}, {3, 9}};
static void check(int a, int b, int c, const char *text, int d, int e, int f, int g, int h, int i) {
  if (a == 31 && b == 5 && c == 6 && text[3] == '!' && d == 8 && e == '#' && f == 17 && g == 200 && h == 'z' && i == -3)
    abort();
}
int main(void) {
  struct point point = {0, 12, "up", "ab"};
  const char word[8] = "a\"\n\\\303";
  byte small;
  int size = 20, counter = 5;
  small = 250;
  counter++;
  check(LIMIT, size, point.y, "te" "xt", table[1][1], word[4], rand() % 50, small, point.label[1], -7);
  return word[5] + counter - 6;
}
END
  says 'word    line 12: 5 elements'
  never_says counter
  explores 1
  summary_has complete '[bug["kind"] for bug in bugs] == ["abort"]'
  replays
}

test_what_must_be_constant_stays() {
  harnesses <<'END'
#define TWICE(x) scale(x, 2)
static int scale(int value, int factor) { return value > 3 ? value * factor : 0; }
int main(void) {
  const int size = 3;
  int items[size] = {0, 0, 0};
  static int kept = 9;
  int value = 5;
  return TWICE(value) + items[0] + kept;
}
END
  says 'value  line 7'
  never_says size
  explores 0
  summary_has complete 'len(files) == 2'
}

test_assertions_on_random_data_are_kept() {
  harnesses --bound 2 <<'END'
#include <assert.h>
#include <stdlib.h>
int main(void) {
  int items[50];
  for (int i = 0; i < 50; i++)
    items[i] = rand() % 10;
  assert(items[0] + items[1] != 4);
}
END
  never_says unchecked
  explores 1
  [[ $(test_shape out/test000001.ktest | tail -1 | wc -w) == 2 ]]
}

test_a_limit_is_data_where_there_is_no_other() {
  harnesses <<<'int main(void) { int sum = 0; for (int i = 0; i < 6; i++) sum += i; return sum; }'
  explores 0
  summary_has complete 'len(files) == 7'
}

test_files_keep_their_bytes() {
  mkdir "my code"
  echo '#define EDGE 3' >"my code/edge.h"
  printf '\xef\xbb\xbf#include "edge.h" /* caf\xe9 */\r\nint main(void) {\r\n  int x = 9;\r\n  if (x > EDGE) return 1;\r\n}\r\n' \
    >"my code/a b.c"
  exits 0 "$EVERYPATH" harness "my code/a b.c"
  says "everypath run 'a b-harness.c' -I 'my code'"
  LC_ALL=C grep -q $'caf\xe9' "a b-harness.c"
  [[ $(grep -c $'\r$' "a b-harness.c") == $(wc -l <"a b-harness.c") ]]
  exits 0 "$EVERYPATH" run "a b-harness.c" -I "my code" --out out
  summary_has complete 'len(files) == 2'
}

test_bad_input_is_refused() {
  sorting | harnesses
  refuses 'may hold your edits' harness original.c --out program.c
  refuses 'the data of original.c are: items' harness original.c --only item
  refuses 'cannot read missing.c' harness missing.c
  echo 'int twice(int x) { return 2 * x; }' >library.c
  refuses '--function' harness library.c
  echo 'int main(void) { return 0; }' >empty.c
  refuses 'no hard-coded data' harness empty.c
  echo 'int main(void) { return }' >broken.c
  refuses 'does not compile' harness broken.c
  python3 -c 'print("int main(int n) { return n" + "+n" * 400 + "; }")' >deep.c
  refuses 'nests over 300 deep' harness deep.c
  python3 -c 'print("int main(int n) { int x = 9; return x" + "+n" * 280 + "; }")' >deep.c
  exits 0 "$EVERYPATH" harness deep.c
}

# Each Python expression holds of the collection, whose programs and reasons are by file.
collection_has() {
  python3 - "$@" <<'END'
import json, sys
collection = json.load(open("everypath-study/collection.json"))
names = {"programs": {program["file"]: program for program in collection["programs"]}}
names["reasons"] = {file["file"]: file["reason"] for file in collection["left_out"]}
for claim in sys.argv[1:]:
    assert eval(f"({claim})", dict(names)), (claim, names)
END
}

test_collect_says_why_each_file_is_left_out() {
  mkdir -p code/sorting
  sorting >code/sorting/insertion.c
  sorting | sed 's/{7, -2, 9, 4}/{7, -2, 9}/' >code/sorting-insertion.c
  echo 'int twice(int x) { return 2 * x; }' >code/library.c
  echo 'int twice(int); int main(void) { return twice(4); }' >code/caller.c
  echo '#define X 0' >code/own.h
  printf '#include "own.h"\nint main(void) { return X; }\n' >code/including.c
  echo 'int main(void) { return }' >code/broken.c
  echo 'int main(void) { for (;;) {} }' >code/endless.c
  echo 'int getchar(void); int main(void) { if (getchar() == 7) return 1; }' >code/reading.c
  exits 0 "$EVERYPATH" study collect code
  says 'reading.c: it calls getchar' 'collected 2 programs'
  collection_has 'reasons == {"library.c": "no-main", "caller.c": "several-files", "including.c": "several-files",
    "broken.c": "compile-error", "endless.c": "no-end", "reading.c": "reads-input"}' \
    '[(p["files"], p["most_constrained"]["constraints"], p["incomplete"]) for p in programs.values()]
      == [(6, 3, None), (24, 6, None)]'
  local run=everypath-study/programs/sorting-insertion/run
  ls $run/test000024.{ktest,kquery,smt2} $run/run.istats

  # Only what has changed is done again.
  touch $run/mark
  rm code/endless.c
  sorting >code/sorting-insertion.c
  exits 0 "$EVERYPATH" study collect code
  [[ -e $run/mark ]]
  collection_has 'programs["sorting-insertion.c"]["files"] == 24'
  exits 0 "$EVERYPATH" study collect code --reads-input
  collection_has 'programs["reading.c"]["files"] > 1'
}

test_collect_shrinks_the_data_and_marks_what_is_incomplete() {
  mkdir code
  sorting | sed 's/{7, -2, 9, 4}/{7, -2, 9, 4, 1, 8, 3, 5}/' >code/long.c
  sorting | sed 's/test(); }/test(); __VERIFIER_nondet_int() \&\& ({ for (;;) {} 0; }); }/' >code/stuck.c
  exits 0 "$EVERYPATH" study collect code --max-paths 30 --max-time 1s
  collection_has 'programs["long.c"]["incomplete"] is None' '1 < programs["long.c"]["files"] <= 30'
  collection_has 'programs["stuck.c"]["incomplete"]'
  refuses 'has no .c file' study collect everypath-study/collected
}

# The abort is reached with the data as it is written, and the null write never.
test_the_ranges_hold_the_original_values() {
  harnesses <<'END'
#include <stdio.h>
#include <stdlib.h>
#define ABS(x) ((x) < 0 ? -(x) : (x))
typedef const int fixed;
fixed constants[] = {7, 8};
extern int later[3];
static int same(int x) { return x - 3; }
static int next(void) { static int counts[] = {2, 3}; return counts[0]++; }
int main(void) {
  char bytes[] = {0x12, 0x9a}, text[] = "\303a";
  short half = 0xFF00;
  unsigned char wrapped[] = {1, -1};
  int holes[6] = {[2] = 5, [4] = 9}, rows[2][3] = {{3, 4}, {5}};
  int items[] = {3, 7}, first = items[0], once = next();
  const char *format = "%d\n";
  printf(format, constants[0]);
  if (first != items[0] || next() != once + 1 || ABS(same(5)) < 0)
    *(volatile int *)0 = 0;
  if (bytes[1] == (char)0x9a && text[0] == '\303' && half == -256 && wrapped[1] == 255 && !holes[0] && holes[4] == 9)
    if (!rows[1][2] && later[2] == 6)
      abort();
}
int later[3] = {4, 5, 6};
END
  says bytes text half wrapped holes rows later
  explores 1
  summary_has complete '[bug["kind"] for bug in bugs] == ["abort"]'
}

test_a_functions_harness_can_be_edited_and_run() {
  mkdir code
  sorting >code/original.c
  echo 'int apply(int (*step)(int), int x) { return step(x); }' >>code/original.c
  exits 0 "$EVERYPATH" harness code/original.c --function sort --max-elements 3 --out program.c
  explores 0
  summary_has complete 'len(files) == 1 + 1 + 2 + 6'
  exits 0 "$EVERYPATH" harness code/original.c --function apply
  refuses step run original-harness.c
  refuses 'need --function' harness code/original.c --max-elements 3 --out other.c
}
