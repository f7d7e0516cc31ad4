#include <stdbool.h>

static bool reads_both_ways(const char *text) {
  const char *end = text;
  while (*end)
    end++;
  while (text < end)
    if (*text++ != *--end)
      return false;
  return true;
}

int main(void) {
  char word[] = "noon";
  return reads_both_ways(word);
}
