/* The runner. It takes over before `main`, and starts this executable anew for each test. */

enum { SECONDS_FOR_A_TEST = 10, EXCERPT_BYTES = 60, MOST_ERROR_BYTES = 1 << 16, MOST_PATH_BYTES = 8192 };
enum { TEST_COUNT = sizeof tests / sizeof *tests, AGE_OF_FILES = 1700000000 };
enum outcome { PASSED, FAILED, KNOWN, OUTCOMES };

struct ending {
    int status, was_signalled;
    char *output;
    size_t output_size;
    char errors[MOST_ERROR_BYTES];
};

static const char test_variable[] = "EVERYPATH_TEST";
static char scratch[MOST_PATH_BYTES];
static volatile sig_atomic_t running_child, has_timed_out, is_interrupted;

/* Each is there only in a build with its sanitizer. */
__attribute__((weak)) void __asan_init(void), __msan_init(void), __ubsan_on_report(void);

static int has_sanitizer(enum sanitizer sanitizer) {
    return sanitizer == NO_SANITIZER || (sanitizer == ADDRESS_SANITIZER && __asan_init) ||
           (sanitizer == UNDEFINED_SANITIZER && __ubsan_on_report) || (sanitizer == MEMORY_SANITIZER && __msan_init);
}

static void require(int has_worked, const char *action, const char *subject) {
    if (has_worked)
        return;
    fprintf(stderr, "cannot %s %s: %s\n", action, subject, strerror(errno));
    _exit(2);
}

/* Root may read and write any file, unless it gives up these two capabilities. */
static void obey_permissions(void) {
    enum { OVERRIDE_PERMISSIONS = 1, READ_ANY_FILE = 2 };
    prctl(PR_CAPBSET_DROP, OVERRIDE_PERMISSIONS, 0, 0, 0);
    prctl(PR_CAPBSET_DROP, READ_ANY_FILE, 0, 0, 0);
}

static void make_file(const struct file *file) {
    static const struct timeval times[2] = {{AGE_OF_FILES, 0}, {AGE_OF_FILES, 0}};
    char path[MOST_PATH_BYTES], *slash;
    FILE *stream;
    snprintf(path, sizeof path, "%s", file->path);
    for (slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0755);
        *slash = '/';
    }
    if (S_ISLNK(file->mode)) {
        require(symlink(file->contents.start, path) == 0, "make", path);
        return;
    }
    if (S_ISDIR(file->mode)) {
        require(mkdir(path, 0700) == 0 || errno == EEXIST, "make", path);
    } else {
        require((stream = fopen(path, "wb")) != NULL, "make", path);
        if (file->contents.size > 0)
            require(fwrite(file->contents.start, file->contents.size, 1, stream) == 1, "write", path);
        require(fclose(stream) == 0, "write", path);
    }
    require(utimes(path, times) == 0 && chmod(path, file->mode & 0777) == 0, "set the mode of", path);
    if ((file->mode & 0600) != 0600)
        obey_permissions();
}

/* Never follows a link. */
static void remove_tree(int parent, const char *name) {
    struct stat status;
    struct dirent *entry;
    DIR *folder;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode)) {
        unlinkat(parent, name, 0);
        return;
    }
    fchmodat(parent, name, 0700, 0);
    folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    while (folder && (entry = readdir(folder)))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(dirfd(folder), entry->d_name);
    if (folder)
        closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static size_t count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

/* The test's own variables, and those that the build needs in order to run. */
static char **environment_of(const struct test *test, char **inherited) {
    static const char *const kept[] = {"LD_LIBRARY_PATH=", "LLVM_PROFILE_FILE="};
    static char choice[64];
    size_t count = count_strings(test->variables), index;
    const char **variables = calloc(count + count_strings((const char *const *)inherited) + 4, sizeof *variables);
    require(variables != NULL, "start", test->name);
    for (index = 0; index < count; index++)
        variables[index] = test->variables[index];
    for (; *inherited; inherited++)
        for (index = 0; index < sizeof kept / sizeof *kept; index++)
            if (strncmp(*inherited, kept[index], strlen(kept[index])) == 0)
                variables[count++] = *inherited;
    if (has_sanitizer(ADDRESS_SANITIZER)) {
        variables[count++] = "ASAN_OPTIONS=allocator_may_return_null=1:detect_stack_use_after_return=1";
        /* A lost pointer often lingers in a dead frame, where it would be taken for a live one. */
        variables[count++] = test->bug && test->status != ANY_RESULT ? "LSAN_OPTIONS=use_stacks=0:use_registers=0"
                             : leaks_are_bugs                       ? "LSAN_OPTIONS="
                                                                    : "LSAN_OPTIONS=detect_leaks=0";
    }
    snprintf(choice, sizeof choice, "%s=%d", test_variable, (int)(test - tests));
    variables[count] = choice;
    return (char **)variables;
}

static void redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags, 0600);
    require(opened >= 0 && dup2(opened, descriptor) >= 0, "open", path);
    if (opened != descriptor)
        close(opened);
}

static void become_program(const struct test *test, char **inherited) {
    const char *name_alone[2] = {program_name, NULL};
    struct file input = {"../input", S_IFREG | 0644, {NULL, 0}};
    const struct file *file;
    input.contents = test->standard_input.start ? test->standard_input : given_standard_input;
    make_file(&input);
    for (file = given_files; file && file->path; file++)
        make_file(file);
    for (file = test->files; file && file->path; file++)
        make_file(file);
    redirect(STDIN_FILENO, input.path, O_RDONLY);
    redirect(STDERR_FILENO, "../errors", O_WRONLY | O_CREAT | O_TRUNC);
    execve("/proc/self/exe", (char **)(test->arguments ? test->arguments : name_alone), environment_of(test, inherited));
    require(0, "start", test->name);
}

static void stop_child(int signal_number) {
    if (signal_number == SIGALRM)
        has_timed_out = 1;
    else
        is_interrupted = 1;
    if (running_child > 0)
        kill(running_child, SIGKILL);
}

/* Keeps enough of the output to show how it differs. */
static void read_output(int descriptor, size_t expected_size, struct ending *ending) {
    char spare[4096];
    size_t room = expected_size + EXCERPT_BYTES;
    ssize_t count = 1;
    require((ending->output = malloc(room)) != NULL, "keep", "the output");
    for (ending->output_size = 0; ending->output_size < room && count > 0;)
        if ((count = read(descriptor, ending->output + ending->output_size, room - ending->output_size)) > 0)
            ending->output_size += (size_t)count;
    while (count > 0 && !has_timed_out)
        count = read(descriptor, spare, sizeof spare);
}

/* A sanitizer's report comes last, so it is the end that is kept. */
static void read_errors(struct ending *ending) {
    int descriptor = open("errors", O_RDONLY);
    ssize_t count, index;
    lseek(descriptor, 1 - MOST_ERROR_BYTES, SEEK_END);
    count = read(descriptor, ending->errors, MOST_ERROR_BYTES - 1);
    for (index = 0; index < count; index++)
        if ((unsigned char)ending->errors[index] < ' ' && ending->errors[index] != '\n')
            ending->errors[index] = ' ';
    ending->errors[index] = 0;
    close(descriptor);
}

static void run_test(const struct test *test, char **inherited, struct ending *ending) {
    int ends[2], status = 0;
    pid_t child;
    fflush(stdout);
    require(mkdir("work", 0755) == 0 && pipe2(ends, O_CLOEXEC) == 0, "prepare", test->name);
    require((child = fork()) >= 0, "start", test->name);
    if (child == 0) {
        require(chdir("work") == 0 && dup2(ends[1], STDOUT_FILENO) >= 0, "prepare", test->name);
        become_program(test, inherited);
    }
    running_child = child;
    has_timed_out = 0;
    alarm(SECONDS_FOR_A_TEST);
    close(ends[1]);
    read_output(ends[0], test->output.size, ending);
    while (waitpid(child, &status, 0) < 0)
        require(errno == EINTR, "wait for", test->name);
    running_child = 0;
    alarm(0);
    close(ends[0]);
    ending->was_signalled = WIFSIGNALED(status);
    ending->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    read_errors(ending);
    remove_tree(AT_FDCWD, "work");
    remove_tree(AT_FDCWD, "errors");
}

static void print_excerpt(const char *label, const char *text, size_t size, size_t start) {
    size_t index;
    printf("    %s \"", label);
    for (index = start; index < size && index < start + EXCERPT_BYTES; index++)
        if (text[index] == '\n')
            printf("\\n");
        else
            printf(text[index] >= ' ' && text[index] <= '~' ? "%c" : "\\%03o", (unsigned char)text[index]);
    printf("\"\n");
}

static int has_other_result(const struct test *test, const struct ending *ending) {
    const char *expected = test->output.start;
    size_t same = 0, start;
    if (ending->status != test->status) {
        printf("FAILED %s: the status is %d, and should be %d\n", test->name, ending->status, test->status);
        return 1;
    }
    while (same < test->output.size && same < ending->output_size && expected[same] == ending->output[same])
        same++;
    if (same == test->output.size && same == ending->output_size)
        return 0;
    start = same < EXCERPT_BYTES / 2 ? 0 : same - EXCERPT_BYTES / 2;
    printf("FAILED %s: the output differs after %zu bytes\n", test->name, same);
    print_excerpt("expected", expected, test->output.size, start);
    print_excerpt("found   ", ending->output, ending->output_size, start);
    return 1;
}

static enum outcome judge(const struct test *test, const struct ending *ending) {
    static const char *const flags[] = {"", "address", "undefined", "memory"};
    int has_report = (has_sanitizer(UNDEFINED_SANITIZER) && strstr(ending->errors, ": runtime error: ")) ||
                     (strstr(ending->errors, "SUMMARY: ") && strstr(ending->errors, "Sanitizer: "));
    int has_crashed = test->status == ANY_RESULT && ending->was_signalled;
    if (test->bug && (has_report || has_crashed)) {
        printf("%s %s: %s\n", test->is_known ? "known" : "FAILED", test->name, test->bug);
        return test->is_known ? KNOWN : FAILED;
    }
    if (has_timed_out) {
        printf("FAILED %s: it did not end within %d seconds\n", test->name, SECONDS_FOR_A_TEST);
        return FAILED;
    }
    if (ending->status == MISMATCH_STATUS && strstr(ending->errors, "the test does not fit the program: ")) {
        printf("FAILED %s: the program asks for other inputs\n", test->name);
        return FAILED;
    }
    if (test->returns && ending->status == MISMATCH_STATUS && strstr(ending->errors, "the function returns ")) {
        printf("FAILED %s: the result differs\n", test->name);
        return FAILED;
    }
    if (test->status != ANY_RESULT && has_other_result(test, ending))
        return FAILED;
    if (has_sanitizer(test->shown_by))
        return PASSED;
    printf("known %s: %s; only a build with -fsanitize=%s tells if it is mended\n", test->name, test->bug,
           flags[test->shown_by]);
    return KNOWN;
}

static const struct test *test_named(const char *name) {
    int index;
    for (index = 0; index < TEST_COUNT; index++)
        if (strcmp(tests[index].name, name) == 0)
            return &tests[index];
    fprintf(stderr, "no test is named %s\n", name);
    _exit(2);
}

static int run_tests(int name_count, char **names, char **inherited) {
    static struct ending ending;
    static struct sigaction stop;
    const char *temporary = getenv("TMPDIR");
    int counts[OUTCOMES] = {0}, index;
    for (index = 0; index < name_count; index++)
        test_named(names[index]);
    snprintf(scratch, sizeof scratch, "%s/tests-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    require(mkdtemp(scratch) && chdir(scratch) == 0, "make", scratch);
    umask(022);
    stop.sa_handler = stop_child;
    sigaction(SIGALRM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    for (index = 0; index < (name_count > 0 ? name_count : TEST_COUNT) && !is_interrupted; index++) {
        const struct test *test = name_count > 0 ? test_named(names[index]) : &tests[index];
        enum outcome outcome;
        run_test(test, inherited, &ending);
        outcome = judge(test, &ending);
        counts[outcome]++;
        if (outcome == FAILED)
            fputs(ending.errors, stdout);
        free(ending.output);
    }
    remove_tree(AT_FDCWD, scratch);
    printf("%d passed, %d failed, %d with known bugs\n", counts[PASSED], counts[FAILED], counts[KNOWN]);
    fflush(stdout);
    return is_interrupted ? 2 : counts[FAILED] > 0;
}

/* glibc gives a constructor the arguments of `main`. */
__attribute__((constructor(101))) static void take_over(int count, char **arguments, char **variables) {
    const char *choice = getenv(test_variable);
    int index = choice ? atoi(choice) : -1;
    if (index < 0 || index >= TEST_COUNT)
        _exit(run_tests(count - 1, arguments + 1, variables));
    begin_test(&tests[index]);
    unsetenv(test_variable);
    unsetenv("ASAN_OPTIONS");
    unsetenv("LSAN_OPTIONS");
    errno = 0;
}
