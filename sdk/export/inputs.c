/* The program's side: it takes its inputs from the current test. */

#define REPLACEABLE __attribute__((weak))

enum { MISMATCH_STATUS = 125 };

static const struct test *current;
static size_t first_untaken;
static unsigned char *is_taken;

static int has_inputs_left(void) {
    return current && current->inputs && current->inputs[first_untaken].name;
}

__attribute__((noreturn, format(printf, 1, 2))) static void mismatch(const char *format, ...) {
    va_list arguments;
    /* A program that has got past its bug may ask for more than the test has. */
    if (current && current->status == ANY_RESULT && !has_inputs_left())
        _exit(0);
    fflush(NULL);
    fputs("the test does not fit the program: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(MISMATCH_STATUS);
}

static void begin_test(const struct test *test) {
    size_t count = 0;
    current = test;
    while (test->inputs && test->inputs[count].name)
        count++;
    /* A mapping leaves the heap to the program. */
    is_taken = mmap(NULL, count + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (is_taken == MAP_FAILED)
        mismatch("there is no memory for its inputs");
}

/* Names come before order, since compilers evaluate the arguments of a call in different orders. */
static void take_object(void *address, size_t size, const char *name) {
    const struct input *input;
    size_t index = first_untaken;
    if (!name || !*name)
        name = "unnamed";
    if (!has_inputs_left())
        mismatch("the program asks for `%s`, and no input is left", name);
    while (current->inputs[index].name && (is_taken[index] || strcmp(current->inputs[index].name, name) != 0))
        index++;
    if (!current->inputs[index].name)
        index = first_untaken;
    input = &current->inputs[index];
    if (input->size != size || input->value.size > size)
        mismatch("the program asks for %zu bytes for `%s`, and the test has %zu", size, name, input->size);
    memset(address, 0, size);
    memcpy(address, input->value.start, input->value.size);
    for (is_taken[index] = 1; is_taken[first_untaken];)
        first_untaken++;
}

REPLACEABLE void __everypath_unsupported(const char *what) {
    mismatch("the harness does not support %s", what);
}
