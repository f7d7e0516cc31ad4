/* The programs here use only types whose sizes are the same on every target. */
typedef unsigned long long u64;
typedef long long i64;

void report(u64 value);

#define KEEP __attribute__((noinline))
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

/* Hides a value from the optimiser. */
#define OPAQUE(value) ({ volatile __auto_type hidden = (value); hidden; })

static inline void report_double(double value) {
  u64 bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  report(value != value ? 1 : bits);
}
