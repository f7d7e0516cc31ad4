/* The start and the end of the program. */
#include "process.h"

#include "file_system.h"
#include "threads.h"

char **environ;
extern char **__environ __attribute__((alias("environ")));

/* Runs before every program, so whatever it refers to adds to each run's start-up time. */
void __everypath_init(int argc, char **argv, char **envp) {
    (void)argc;
    environ = envp;
    name_program(argv[0]);
}

enum handler_kind { TAKES_NOTHING, TAKES_ARGUMENT, TAKES_STATUS_AND_ARGUMENT };

struct handler {
    struct handler *earlier;
    enum handler_kind kind;
    void (*function)(void);
    void *argument;
};

static struct handler *exit_handlers, *quick_exit_handlers;

static int add_handler(struct handler **list, enum handler_kind kind, void (*function)(void),
                       void *argument) {
    struct handler *handler = resize_block(NULL, sizeof *handler);
    *handler = (struct handler){*list, kind, function, argument};
    *list = handler;
    return 0;
}

/* A handler may add handlers or call `exit`, so each leaves the list before it runs. */
static void run_handlers(struct handler **list, int status) {
    while (*list) {
        struct handler handler = **list;
        free(*list);
        *list = handler.earlier;
        if (handler.kind == TAKES_NOTHING)
            handler.function();
        else if (handler.kind == TAKES_ARGUMENT)
            ((void (*)(void *))handler.function)(handler.argument);
        else
            ((void (*)(int, void *))handler.function)(status, handler.argument);
    }
}

void (*leave_other_processes)(int wait_status, enum ending ending);

static void list_files(void) {
    if (__everypath_begin_listing() && file_system()->list)
        file_system()->list(file_system()->root, 0);
}

_Noreturn void end_at_once(int wait_status) {
    note_unflushed_output(EVERY_DESCRIPTOR);
    if (leave_other_processes)
        leave_other_processes(wait_status, AT_ONCE);
    list_files();
    int signal = wait_status & 0x7f;
    __everypath_exit_at_once(select_int(signal != 0, 128 + signal, wait_status >> 8));
}

_Noreturn void exit(int status) {
    static int destructors_started;
    if (destroy_objects)
        destroy_objects();
    if (exit_handlers)
        run_handlers(&exit_handlers, status);
    if (!destructors_started) {
        destructors_started = 1;
        __everypath_run_destructors();
    }
    if (exit_handlers)
        run_handlers(&exit_handlers, status);
    __everypath_buffer_output(BUFFER_NOTHING, 1);
    if (leave_other_processes)
        leave_other_processes(EXITED_WITH(status), IN_ORDER);
    list_files();
    __everypath_exit(status);
}

_Noreturn void quick_exit(int status) {
    run_handlers(&quick_exit_handlers, status);
    end_at_once(EXITED_WITH(status));
}

_Noreturn void _exit(int status) {
    end_at_once(EXITED_WITH(status));
}

_Noreturn void _Exit(int status) {
    end_at_once(EXITED_WITH(status));
}

int atexit(void (*function)(void)) {
    return add_handler(&exit_handlers, TAKES_NOTHING, function, NULL);
}

int at_quick_exit(void (*function)(void)) {
    return add_handler(&quick_exit_handlers, TAKES_NOTHING, function, NULL);
}

int on_exit(void (*function)(int, void *), void *argument) {
    return add_handler(&exit_handlers, TAKES_STATUS_AND_ARGUMENT, (void (*)(void))function, argument);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
    (void)library;
    return add_handler(&exit_handlers, TAKES_ARGUMENT, (void (*)(void))function, argument);
}
