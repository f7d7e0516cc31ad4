#include <stdio.h>

static const char *state_of_water(double celsius) {
  if (celsius < 0.0)
    return "ice";
  else if (celsius > 100.0)
    return "steam";
  else
    return "water";
}

int main(void) {
  double celsius = 21.5;
  puts(state_of_water(celsius));
}
