static int find(const int *sorted, int count, int wanted) {
  int low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] == wanted)
      return middle;
    if (sorted[middle] < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}

int main(void) {
  int sorted[] = {1, 4, 6, 8};
  int wanted = 6;
  return find(sorted, 4, wanted) + 1;
}
