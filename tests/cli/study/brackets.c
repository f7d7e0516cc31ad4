#define OPEN '('
#define CLOSE ')'

static int unmatched(const char line[], int length) {
  int depth = 0, position = -1;
  while (++position < length && depth >= 0) {
    if (line[position] == OPEN) {
      depth++;
    } else if (line[position] == CLOSE) {
      depth--;
    }
  }
  return depth;
}

int main(void) {
  char line[] = "(x)";
  return unmatched(line, 3) != 0;
}
