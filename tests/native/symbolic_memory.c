/* Builds terms for accesses at symbolic places first, and only then forks once for each input. So each replay
 * checks the same terms at another value. */
#include <klee/klee.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 24, RESULTS = 64 };

static uint64_t results[RESULTS];
static int kept;

static void keep(uint64_t result) { results[kept++] = result; }

static uint64_t digest(const void *bytes, size_t size) {
  uint64_t sum = 0;
  for (size_t i = 0; i < size; i++)
    sum = (sum << 3 | sum >> 61) ^ ((const unsigned char *)bytes)[i];
  return sum;
}

struct node {
  struct node *next;
  short weight;
  char name[5];
};

static void several_objects(unsigned x) {
  struct node first = {0, 1, "one"}, second = {&first, 2, "two"}, *third = malloc(sizeof *third);
  *third = (struct node){&second, 3, "tri"};
  first.next = third;
  struct node *nodes[] = {&first, &second, third};
  nodes[x % 3]->next->weight += 40;
  nodes[x / 3 % 3]->name[x % 4] = '#';
  struct node copy = *nodes[x / 2 % 3];
  *nodes[x % 2] = copy;
  keep(first.weight + 100 * second.weight + 10000 * third->weight);
  keep(digest(first.next->next->name, 5));
  free(third);
}

static void odd_strides(unsigned x) {
  struct __attribute__((packed)) {
    char tag;
    const char *text;
    int number;
  } rows[30];
  for (int i = 0; i < 30; i++)
    rows[i].tag = (char)i, rows[i].text = &"abcdefghijklmnopqrstuvwxyz01234"[i], rows[i].number = i * i;
  rows[x].number = -1;
  keep((uint64_t)rows[x + 5].text[1] + rows[x * 7 % 30].number + rows[29 - x].tag);
  unsigned char bytes[32] = "0123456789abcdefghijklmnopqrstu";
  uint32_t word = 0xa1b2c3d4;
  memcpy(bytes + x, &word, sizeof word);
  memcpy(&word, bytes + (x * 5 + 2) % 28, sizeof word);
  keep(word + digest(bytes, sizeof bytes));
}

static void large_objects(unsigned x) {
  static int large[1 << 20];
  large[70000] = 7;
  large[x * 35000] += 11;
  large[(x ^ 1) * 35000] += 13;
  large[105000] = 5;
  keep(large[70000] + 100 * large[x % 4 * 35000] + 10000 * ((unsigned char *)large)[x * 140000]);
  memset(large, 1, x * 9001);
  memmove((char *)large + 3, (char *)large + 280000, x * 50);
  keep(large[0] + (uint64_t)large[4500] + large[x * 100]);
}

static void symbolic_sizes(unsigned x) {
  char *block = malloc(x + 1), local[x + 2];
  memset(block, 'a', x + 1);
  block[x / 2] = 'b';
  memcpy(local + 1, block, x + 1);
  local[0] = 'c';
  block = realloc(block, 2 * x + 2);
  memset(block + x + 1, 'd', x + 1);
  keep(block[x] + 256 * block[x * 3 / 2] + 65536 * local[(x + 1) / 2] + sizeof local);
  free(block);
  int one = 1, two = 2, *from[4] = {&one, &two, &one, &two}, *to[4] = {&two, &one, &two, &one};
  memcpy(to, from, x % 5 * sizeof *to);
  keep(*to[0] + 10 * *to[2] + 100 * *to[x % 4]);
}

static void pointers_as_integers(unsigned x) {
  long cells[4] = {5, 6, 7, 8}, other[2] = {9, 10};
  uintptr_t tagged = (uintptr_t)&cells[x % 4] | x % 8;
  keep(*(long *)(tagged & ~(uintptr_t)7) + 100 * (tagged & 7));
  uintptr_t link = (uintptr_t)cells ^ (uintptr_t)other;
  keep(((long *)(link ^ (uintptr_t)cells))[x % 2]);
  long *original = &cells[1], *rebuilt;
  for (size_t i = 0; i < sizeof original; i++)
    ((char *)&rebuilt)[i] = ((char *)&original)[i];
  keep(rebuilt[x % 3]);
}

static void partly_set(unsigned x) {
  struct {
    unsigned low : 3, unused : 9, high : 11;
  } fields[3];
  fields[x % 3].low = x;
  fields[x % 3].high = x * 77;
  keep(fields[x % 3].low + 8 * fields[x % 3].high);
}

static jmp_buf escape;

static void jump(unsigned x) {
  volatile unsigned seen = x;
  if (!setjmp(escape)) {
    seen += 3;
    longjmp(escape, (int)x);
  }
  keep(seen);
}

int main(void) {
  unsigned x = (unsigned)klee_range(0, INPUTS, "x");
  several_objects(x);
  odd_strides(x);
  large_objects(x);
  symbolic_sizes(x);
  pointers_as_integers(x);
  partly_set(x);
  jump(x);
  for (volatile unsigned value = 0; value < INPUTS; value++)
    if (x == value)
      break;
  for (int i = 0; i < kept; i++)
    printf("%llx\n", (unsigned long long)results[i]);
  return 0;
}
