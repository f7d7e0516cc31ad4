/* How a process ends. */
#ifndef RUNTIME_PROCESS_H
#define RUNTIME_PROCESS_H

#include "descriptor.h"

/* A status as `wait` gives it. That of a death by signal is the signal's number. */
#define EXITED_WITH(status) (((status) & 0xff) << 8)

enum ending { IN_ORDER, AT_ONCE };

/* Ends the process without its exit handlers. */
_Noreturn void end_at_once(int wait_status) PRIVATE(end_at_once);

/* Set by the first `fork`. It returns only in the first process, once the others can do no more. */
extern void (*leave_other_processes)(int wait_status, enum ending ending) PRIVATE(leave_other_processes);

#endif
