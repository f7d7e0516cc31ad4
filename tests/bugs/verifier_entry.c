/* SV-COMP's calls, with no header and no main. */
/* FLAGS: --entry check */
extern unsigned char __VERIFIER_nondet_uchar(void);
extern void __VERIFIER_assume(int condition);
extern void reach_error(void);

void check(void) {
  unsigned char level = __VERIFIER_nondet_uchar();
#ifdef FIXED
  __VERIFIER_assume(level < 255);
#endif
  unsigned char next = level + 1;
  if (next < level)
    reach_error(); /* BUG: assertion */
}
