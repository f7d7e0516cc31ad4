static int divisor(int left, int right, int steps) {
  if (right == 0 || steps == 3)
    return left;
  return divisor(right, left % right, steps + 1);
}

int main(void) {
  int left = 12;
  int right = 8;
  int common = divisor(left, right, 0);
  return common == 4;
}
