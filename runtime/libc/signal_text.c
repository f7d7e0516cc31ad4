/* The descriptions of signals. */
#include "format.h"

static const char descriptions[] =
    "Hangup\0Interrupt\0Quit\0Illegal instruction\0Trace/breakpoint trap\0Aborted\0Bus error\0"
    "Floating point exception\0Killed\0User defined signal 1\0Segmentation fault\0"
    "User defined signal 2\0Broken pipe\0Alarm clock\0Terminated\0Stack fault\0Child exited\0Continued\0"
    "Stopped (signal)\0Stopped\0Stopped (tty input)\0Stopped (tty output)\0Urgent I/O condition\0"
    "CPU time limit exceeded\0File size limit exceeded\0Virtual timer expired\0"
    "Profiling timer expired\0Window changed\0I/O possible\0Power failure\0Bad system call";

enum { LAST_DESCRIBED = 31, FIRST_REAL_TIME = 34, LAST_REAL_TIME = 64 };

const char *strsignal(int signal) {
    static char text[sizeof "Unknown signal -2147483648"];
    if (IS_BETWEEN(signal, 1, LAST_DESCRIBED))
        return nth_string(descriptions, fork_on_value(signal, 1, LAST_DESCRIBED) - 1);
    if (IS_BETWEEN(signal, FIRST_REAL_TIME, LAST_REAL_TIME))
        format_to_text(text, sizeof text, "Real-time signal %d", signal - FIRST_REAL_TIME);
    else
        format_to_text(text, sizeof text, "Unknown signal %d", signal);
    return text;
}
