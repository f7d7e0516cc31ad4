int look_up(unsigned char index) {
  int table[4] = {1, 2, 3, 4};
  return index <= 4 ? table[index] : 0;
}
