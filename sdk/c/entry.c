/* Starts a replay at a function other than main, whether or not the program has a main.
 *
 * Compile with -DENTRY=NAME, and with -DENTRY_RETURNS_NOTHING for a void function. Link with
 * -Wl,--wrap=main. A function with no parameters ignores the arguments that it is passed here. */
#ifdef ENTRY_RETURNS_NOTHING
void ENTRY(int count, char **arguments, char **environment);
#else
int ENTRY(int count, char **arguments, char **environment);
#endif

int __wrap_main(int count, char **arguments, char **environment) {
#ifdef ENTRY_RETURNS_NOTHING
    ENTRY(count, arguments, environment);
    return 0;
#else
    return ENTRY(count, arguments, environment);
#endif
}
