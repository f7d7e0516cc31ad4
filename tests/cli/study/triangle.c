enum kind { NONE, SCALENE, ISOSCELES, EQUILATERAL };

static enum kind classify(int a, int b, int c) {
  if (a + b <= c || a + c <= b || b + c <= a)
    return NONE;
  if (a == b && b == c)
    return EQUILATERAL;
  if (a == b || b == c || a == c)
    return ISOSCELES;
  return SCALENE;
}

int main(void) {
  int a = 3, b = 4, c = 5;
  return (int)classify(a, b, c);
}
