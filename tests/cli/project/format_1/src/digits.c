#include "digits.h"

int digit(char character) {
    return character >= '0' && character < '0' + BASE ? character - '0' : -1;
}

int share(int count) {
    return 100 / count;
}
