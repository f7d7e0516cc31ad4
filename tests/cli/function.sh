# shellcheck shell=bash
# Messages quote names in backticks.
# shellcheck disable=SC2016

# Explores a function of a.c into the folder out. Takes the expected status, the function, and flags.
tries() { exits "$1" "$EVERYPATH" run a.c --out out --function "${@:2}"; }

test_arrays_are_exactly_as_long_as_their_length_says() {
  cat >a.c <<'END'
static unsigned sum(const unsigned *a, int n) {
  unsigned total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}
int beyond(const char *bytes, unsigned long len) { return bytes[len]; }
int both(int xs_len, int *ys, int *xs, int ys_len) { return xs_len && ys_len && xs[xs_len - 1] == ys[ys_len - 1]; }
int odd(int *p, int z) { return z ? p[z - 1] : 0; }
int main(void) { return 0; }
END
  tries 0 sum
  summary_has complete "paths['completed'] == 5" "any('\`n\` is from 0 to 4' in line for line in assumes)"
  replays
  exits 0 "$EVERYPATH" show out
  says 'n == 2' 'a[1]'
  tries 0 sum --max-elements 7
  summary_has "paths['completed'] == 8"
  tries 0 both
  tries 1 odd
  tries 0 odd --size p=z
  tries 1 beyond
  summary_has "[(bug['kind'], bug['line']) for bug in bugs] == [('out-of-bounds', 6)]"
  replays --sanitize
  says '"confirmed":5'
}

test_sanitizers_see_empty_blocks_and_failed_allocations() {
  cat >a.c <<'END'
#include <stdlib.h>
void empty(unsigned char n) { char *p = calloc(n, 1); if (p) *p = 1; free(p); }
void careless(const char *s) { char *p = malloc(1); *p = *s; free(p); }
END
  tries 1 empty
  replays --sanitize
  tries 1 careless --alloc-may-fail
  replays --sanitize
}

test_strings_tables_and_outputs() {
  cat >a.c <<'END'
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#define WIDTH 3
enum colour { RED = 1, BLUE = 8 };
int valid(enum colour c, bool b) { if ((c != RED && c != BLUE) || *(char *)&b > 1) abort(); return 0; }
int second(const char *s) { return s[1] == 'x'; }
char *copy(const char *s) { return strdup(s); }
void upper(char *out, const char *s) { while ((*out++ = *s++ & ~32)) {} }
int words(int argc, char **argv) { int n = 0; for (int i = 0; i < argc; i++) n += strlen(argv[i]) > 1; return n; }
int corner(int **m, int rows, int cols) { return rows && cols && m[rows - 1][cols - 1]; }
int vla(int r, int c, int m[r][c]) { return m[r - 1][c - 1]; }
int fixed(int m[][WIDTH], int n) { return n && m[n - 1][WIDTH - 1]; }
typedef int row[256]; int table(const char seen[256], row r, unsigned char c) { return seen[c] && r[c]; }
void make(int **out, int *size) { *out = malloc(4), *size = 1; }
void lose(int x) { if (x == 5) (void)malloc(4); }
int unset(int x) { int y; if (x) y = 1; return y; }
END
  exits 1 "$EVERYPATH" run a.c --function all --out out
  says "the function's result depends" '12 functions: 12 complete, 0 incomplete, 0 skipped; 3 with bugs'
  python3 - <<'END'
import json
summary = json.load(open("out/summary.json"))
found = [(bug["test"].split("/")[0], bug["kind"], bug["line"]) for bug in summary["bugs"]]
assert found == [("second", "out-of-bounds", 7), ("lose", "leak", 16), ("unset", "uninitialized", 17)], found
END
  exits 0 "$EVERYPATH" replay out/second --sanitize --json
  says '"confirmed":1' '"differ":0'
  exits 0 "$EVERYPATH" replay out/words --json
  says '"differ":0'
  exits 1 "$EVERYPATH" run a.c --function all --out out
}

test_links_are_null_or_nodes_that_may_be_freed() {
  cat >a.c <<'END'
#include <assert.h>
#include <stdlib.h>
typedef struct node { int value; struct node *next, *prev; } node;
struct queue { node *head, *tail; int size; };
struct tree { struct tree *left, *right; };
struct vector { int *items; unsigned length, capacity; };
void destroy(node *list) { while (list) { node *next = list->next; free(list); list = next; } }
void twice(node *list) { for (; list; list = list->next) if (list->value == 7) free(list); }
int third(node *list) { assert(!list || !list->next || list->next->value != 42); return 0; }
int size(struct tree *t) { return t ? 1 + size(t->left) + size(t->right) : 0; }
void sound(struct queue *q) {
  int count = 0;
  for (node *at = q->tail; at; at = at->prev) count++;
  assert(count == q->size);
}
void push(struct vector *v, int x) { if (v->length < v->capacity) v->items[v->length++] = x; }
void spill(struct vector *v, int x) { if (v->length <= v->capacity) v->items[v->length++] = x; }
END
  tries 0 destroy
  summary_has complete "paths['completed'] == 4"
  replays --sanitize
  tries 1 twice
  summary_has "[(bug['kind'], bug['line']) for bug in bugs] == [('use-after-free', 8)]"
  tries 1 third
  says 'list->next->value = 42'
  tries 0 third --link-depth 1
  tries 0 size
  summary_has complete "paths['completed'] == 26"
  tries 0 sound
  tries 0 push
  tries 1 spill
  exits 0 "$EVERYPATH" verify a.c --out out --function push
  says 'proved: no assertion or check can fail in `push`' '`capacity` in `struct vector` is from 1 to 4'
  exits 1 "$EVERYPATH" verify a.c --out out --function third
  exits 0 "$EVERYPATH" deepest a.c --out out --function destroy
  says 'proved: the deepest' 'list->next = allocated'
}

test_what_cannot_be_built_is_named_and_can_be_supplied() {
  cat >a.c <<'END'
#include <stdio.h>
struct hidden;
int twice(int x) { return 100 / x; }
int apply(int (*f)(int), int x) { return f(x); }
int first(const void *p) { return *(char *)p; }
void greet(FILE *to) { fputs("hi", to); }
int opaque(struct hidden *h) { return !h; }
int many(int n, ...) { return n; }
END
  refuses '`f` is a pointer to a function' run a.c --function apply
  refuses '`p` is a `void *`' run a.c --function first
  refuses '`to` is a `FILE *`' verify a.c --function greet
  refuses '`struct hidden`' run a.c --function opaque
  refuses 'variable number' run a.c --function many
  refuses 'name one that it defines: twice' run a.c --function twise
  refuses 'no pointer parameter' run a.c --function twice --size q=1
  refuses 'name one with --function' run a.c --size q=1
  refuses 'only `run`' deepest a.c --function all
  [[ ! -e everypath-out-0 ]]
  tries 1 apply --pass f=twice
  tries 0 apply --pass f=twice --assume 'x > 0'
  tries 0 first --size p=1
  tries 0 greet --pass to=stdout
  replays
  tries 1 all
  says '6 functions: 1 complete, 0 incomplete, 5 skipped' '(--pass h=VALUE)'
}

test_files_as_people_save_them() {
  mkdir 'my "code"'
  printf '\xef\xbb\xbf#define count 3\r\n/* \xe9 */ inline int half(int x) { return x / 2; }\r\n%s\r\nint main(void) { return 0; }' \
    'static int n(int a[count], int n) { return n ? half(a[n - 1]) : helper(); }' >'my "code"/a b.c'
  echo 'int helper(void) { return 1; }' >b.c
  exits 0 "$EVERYPATH" run b.c 'my "code"/a b.c' --function n --out out
  summary_has complete
  replays
  exits 0 "$EVERYPATH" run b.c 'my "code"/a b.c' --function all --out 'o "ut'
  says '4 functions: 4 complete'
}

# Compares two functions of a.c. Takes the expected status, the functions, and flags.
compares() { exits "$1" "$EVERYPATH" equiv --out out "a.c:$2" "a.c:$3" "${@:4}"; }

test_comparisons_follow_strings_and_arrays() {
  cat >a.c <<'END'
#include <string.h>
size_t library(const char *s) { return strlen(s); }
size_t loop(const char *s) { size_t n = 0; while (s[n]) n++; return n; }
size_t blank(const char *s) { size_t n = 0; while (s[n] && s[n] != ' ') n++; return n; }
char *copy(const char *s) { return strdup(s); }
char *shorter(const char *s) { return strndup(s, 3); }
void up(int *a, int n) { for (int i = 0; i < n; i++) a[i] ^= 1; }
void down(int *b, int m) { while (m--) b[m] ^= 1; }
void most(int *a, int n) { for (int i = 0; i < n && i < 3; i++) a[i] ^= 1; }
int few(int *a, int n) { return n <= 3; }
END
  compares 0 library loop
  says 'string of up to 4'
  compares 1 library blank
  compares 1 copy shorter
  compares 0 copy shorter --max-elements 3
  compares 0 up down
  compares 1 up most
  says 'n = 4' 'leaves a[3] = '
  replays
  says '"confirmed":1'
  compares 0 up most --requires few
}

test_comparisons_follow_links_and_frees() {
  cat >a.c <<'END'
#include <stdlib.h>
typedef struct node { int value; struct node *next; } node;
node *reverse(node *list) {
  node *done = 0;
  while (list) { node *next = list->next; list->next = done, done = list, list = next; }
  return done;
}
node *recurse(node *list) {
  if (!list || !list->next) return list;
  node *head = recurse(list->next);
  list->next->next = list, list->next = 0;
  return head;
}
node *cycle(node *list) {
  if (!list || !list->next) return list;
  node *head = cycle(list->next);
  list->next->next = list;
  return head;
}
node *pop(node *list) { node *next = list ? list->next : 0; free(list); return next; }
node *skip(node *list) { return list ? list->next : 0; }
node *push(node *list, int v) { node *n = malloc(sizeof *n); n->value = v, n->next = list; return n; }
node *push2(node *list, int v) { node *n = calloc(1, sizeof *n); *n = (node){v, list}; return n; }
node *push3(node *list, int v) { return push(list, v == 9 ? 0 : v); }
int *pair(node *list) { return calloc(2, sizeof(int)); }
int *one(void) { static int kept; return &kept; }
int *other(void) { return calloc(1, sizeof(int)); }
END
  compares 0 reverse recurse
  compares 1 reverse cycle
  says 'list->next = NULL'
  compares 0 pop pop
  compares 1 pop skip
  says 'not freed'
  replays
  compares 0 push push2
  compares 1 push push3
  says 'result->value = 9'
  compares 3 pair pair
  says 'neither one value on the heap nor a string'
  compares 3 one other
  refuses 'pointer inside other data' extract a.c --function pop
}

shapes() {
  cat >shapes.c <<'END'
#include <stdlib.h>
#include <string.h>
struct node { int value; struct node *next; };
struct list { struct node *head; };
struct three { struct list a, b, c; };
static int length(struct node *node) { return node ? 1 + length(node->next) : 0; }
int many(struct three *all) { return length(all->a.head) + length(all->b.head) + length(all->c.head) > 7; }
int never_many(struct three *all) { return 0; }
struct device { const char *name; union { struct { unsigned ready : 1, mode : 3; }; unsigned raw; }; };
int high(struct device *device) { return device->raw > 15; }
int never_high(struct device *device) { return 0; }
struct item { char name[8]; int value; };
struct entry { char *key; struct item *item; };
struct entry *make(int value) {
  struct entry *entry = calloc(1, sizeof *entry);
  entry->item = calloc(1, sizeof *entry->item);
  entry->key = entry->item->name, entry->item->value = value;
  return entry;
}
struct entry *make_other(int value) { return make(~value); }
struct reader { const int *data; int len; int pos; };
int first(const struct reader *reader) { return reader->data[0]; }
struct setting { const char *name; unsigned on : 1; };
int is_on(const struct setting *setting) { if (setting->on) return 1; return 0; }
int at(const int *items, int n, int k) { return n && items[k]; }
size_t measure(const char name[32]) { return strlen(name); }
struct point { int x; };
void drop(struct point *point) { free(point); }
END
}

test_equiv_proves_no_unequal_shapes_equal() {
  shapes
  exits 1 "$EVERYPATH" equiv shapes.c:many shapes.c:never_many
  exits 1 "$EVERYPATH" equiv shapes.c:high shapes.c:never_high
  exits 3 "$EVERYPATH" equiv shapes.c:make shapes.c:make_other
  exits 0 "$EVERYPATH" equiv shapes.c:drop shapes.c:drop
}

test_shapes_hide_no_bug_and_make_up_none() {
  shapes
  exits 1 "$EVERYPATH" run shapes.c --function first
  exits 0 "$EVERYPATH" run shapes.c --function is_on --max-elements 1 --out out
  summary_has complete 'len(files) == 4'
  exits 0 "$EVERYPATH" run shapes.c --function at --pass k=n-1
  exits 0 "$EVERYPATH" run shapes.c --function measure
}
