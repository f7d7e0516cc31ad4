int digit(char character);
int share(int count);
