/* Turns flags such as --sym-arg among the program's arguments into inputs. These have the names,
 * sizes and order that KLEE gives them, so that either tool can replay the other's tests. */
#include "file_system.h"

enum { STANDARD_OUTPUT_SIZE = 1024, NAME_ROOM = 32 };

/* The `struct stat` of x86-64, as words. */
enum { STATUS_WORDS = 18, MODE_WORD = 3, SIZE_WORD = 6 };

struct list {
    char **items;
    size_t count;
};

struct request {
    struct list arguments;
    /* Where the operands of each --sym-env are. */
    struct list variables;
    unsigned symbolic_arguments;
    unsigned file_count, file_size, input_size;
    int has_input, has_output;
};

/* The lists are the process's own, and these keep them from counting as leaks. */
static struct request request;
static struct list variables, texts;

static void append(struct list *list, void *item) {
    list->items = resize_block(list->items, (list->count + 2) * sizeof *list->items);
    list->items[list->count++] = item;
    list->items[list->count] = NULL;
}

static char *new_text(size_t size) {
    char *text = resize_block(NULL, size);
    append(&texts, text);
    return text;
}

/* Returns the end of the joined text. */
static char *join(char *text, const char *first, const char *second) {
    size_t length = string_length(first, SIZE_MAX), more = string_length(second, SIZE_MAX);
    memmove(text, first, length);
    memmove(text + length, second, more + 1);
    return text + length + more;
}

static void fill_string(char *text, unsigned longest, const char *name) {
    klee_make_symbolic(text, longest + 1, name);
    /* Tests must hold the same string as the program saw. */
    klee_assume(text[longest] == 0);
    text[longest] = 0;
}

static void add_symbolic_argument(unsigned longest) {
    char name[NAME_ROOM] = "arg";
    unsigned number = request.symbolic_arguments++, digits = 2;
    for (unsigned rest = number / 100; rest; rest /= 10)
        digits++;
    for (; digits; number /= 10)
        name[2 + digits--] = '0' + number % 10;
    char *text = new_text(longest + 1);
    fill_string(text, longest, name);
    append(&request.arguments, text);
}

static int is_flag(const char *argument, const char *name) {
    return argument[0] == '-' && string_compare(argument + 1 + (argument[1] == '-'), name, SIZE_MAX) == 0;
}

static char *take_operand(char ***cursor) {
    if (!**cursor)
        __everypath_unsupported("a flag of the symbolic environment that lacks an operand");
    return *(*cursor)++;
}

static unsigned take_number(char ***cursor) {
    unsigned number = 0;
    for (const char *digit = take_operand(cursor); IS_DIGIT(*digit); digit++)
        number = 10 * number + (*digit - '0');
    return number;
}

static void take_argument(char ***cursor) {
    char *argument = take_operand(cursor);
    if (is_flag(argument, "sym-arg")) {
        add_symbolic_argument(take_number(cursor));
    } else if (is_flag(argument, "sym-args")) {
        unsigned fewest = take_number(cursor), most = take_number(cursor), longest = take_number(cursor);
        for (unsigned count = each_value_up_to(klee_range(fewest, most + 1, "n_args"), most); count--;)
            add_symbolic_argument(longest);
    } else if (is_flag(argument, "sym-files")) {
        request.file_count = take_number(cursor);
        request.file_size = take_number(cursor);
    } else if (is_flag(argument, "sym-stdin")) {
        request.has_input = 1;
        request.input_size = take_number(cursor);
    } else if (is_flag(argument, "sym-stdout")) {
        request.has_output = 1;
    } else if (is_flag(argument, "max-fail")) {
        failures_left = take_number(cursor);
    } else if (is_flag(argument, "fd-fail")) {
        failures_left = 1;
    } else if (is_flag(argument, "sym-env")) {
        append(&request.variables, *cursor);
        take_operand(cursor);
        take_operand(cursor);
    } else {
        append(&request.arguments, argument);
    }
}

/* Adds the input NAME_stat, pinned to `node` in all but the `free_permissions`, which a replay can
 * give to a file. */
static void add_status(const char *name, struct node *node, unsigned free_permissions) {
    uint64_t status[STATUS_WORDS];
    const uint64_t pinned[STATUS_WORDS] = {
        [2] = 1,
        [MODE_WORD] = (uint64_t)USER_ID << 32 | node->type | (node->permissions & ~free_permissions),
        [4] = GROUP_ID,
        [SIZE_WORD] = node->size,
        [7] = BLOCK_SIZE,
        [9] = START_SECOND,
        [11] = START_SECOND,
    };
    char status_name[NAME_ROOM];
    join(status_name, name, "_stat");
    klee_make_symbolic(status, sizeof status, status_name);
    /* The words that are left free mean nothing to a replay, and the program never sees them. */
    for (int word = 0; word < STATUS_WORDS; word++)
        if (pinned[word] || word == SIZE_WORD)
            klee_assume((status[word] & ~(uint64_t)(word == MODE_WORD ? free_permissions : 0)) == pinned[word]);
    node->permissions = (node->permissions & ~free_permissions) | (status[MODE_WORD] & free_permissions);
}

static struct node *symbolic_file(const char *name, size_t size, unsigned free_permissions) {
    struct node *node = node_create(S_IFREG, 0644);
    node_reserve(node, size + 1);
    node->size = size;
    klee_make_symbolic(node->bytes, size, name);
    add_status(name, node, free_permissions);
    return node;
}

static void add_files(void) {
    enum { ALL_BUT_OWNER_READ_WRITE = 0177, MOST_FILES = 26 };
    if (request.file_count > MOST_FILES)
        __everypath_unsupported("more than 26 symbolic files");
    for (unsigned index = 0; index < request.file_count; index++) {
        char name[] = "A_data";
        name[0] += index;
        struct node *folder = current_folder();
        folder_add(folder, name, 1, symbolic_file(name, request.file_size, ALL_BUT_OWNER_READ_WRITE));
    }
    if (request.has_input)
        file_system()->standard_input = symbolic_file("stdin", request.input_size, 0);
}

static void add_failures(void) {
    static const char names[FALLIBLE_CALLS][16] = {"read_fail", "write_fail", "close_fail",
                                                   "ftruncate_fail", "getcwd_fail"};
    for (int call = 0; call < FALLIBLE_CALLS; call++)
        klee_make_symbolic(failing_calls + call, sizeof *failing_calls, names[call]);
}

/* Nothing reads these two inputs, since output goes to a pipe. */
static void add_output(void) {
    char contents[STANDARD_OUTPUT_SIZE];
    klee_make_symbolic(contents, sizeof contents, "stdout");
    add_status("stdout", file_node(descriptor_file(1)), 0);
}

/* A symbolic variable comes before the others, and so hides one of the same name. */
static void add_variables(void) {
    for (size_t index = 0; index < request.variables.count; index++) {
        char **cursor = (char **)request.variables.items[index], *variable = take_operand(&cursor);
        size_t longest = take_number(&cursor), length = string_length(variable, SIZE_MAX);
        char name[sizeof "env_" + length], *text = new_text(length + 1 + longest + 1);
        join(name, "env_", variable);
        fill_string(join(text, variable, "="), longest, name);
        append(&variables, text);
    }
    for (char **entry = environ; entry && *entry; entry++)
        append(&variables, *entry);
    environ = variables.items;
}

char **__everypath_expand_arguments(int count, char **arguments) {
    if (count == 0)
        return arguments;
    append(&request.arguments, *arguments++);
    while (*arguments)
        take_argument(&arguments);
    add_files();
    if (failures_left)
        add_failures();
    if (request.has_output)
        add_output();
    if (request.variables.count)
        add_variables();
    return request.arguments.items;
}

int __everypath_count_arguments(char **arguments) {
    int count = 0;
    while (arguments[count])
        count++;
    return count;
}
