/* Divides by zero when no reading is positive. */
static int mean_of_positive(const int readings[3]) {
  int sum = 0, used = 0;
  for (int at = 0; at != 3; ++at) {
    if (readings[at] <= 0)
      continue;
    sum += readings[at];
    ++used;
  }
  return sum / used;
}

int main(void) {
  int readings[] = {12, -3, 30};
  return mean_of_positive(readings) & 1;
}
