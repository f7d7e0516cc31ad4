/* A bug inside a library function is placed at the call. */
/* ANY INPUT: every name of seven characters shows it. */
#include <klee/klee.h>
#include <string.h>

struct request {
  int urgent;
  char name[8];
};

static size_t store(const struct request *request) {
#ifdef FIXED
  char copy[8];
#else
  char copy[7];
#endif
  strcpy(copy, request->name); /* BUG: out-of-bounds */
  return strlen(copy);
}

int main(void) {
  struct request request;
  klee_make_symbolic(&request, sizeof request, "request");
  klee_assume(request.name[7] == '\0');
  return request.urgent == 1 ? (int)store(&request) : 0;
}
