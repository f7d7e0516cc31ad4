/* Stands in for the header that Expat's build generates. */
#define BYTEORDER 1234
