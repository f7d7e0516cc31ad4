/* Processes and signals, in ways whose outcome does not depend on the schedule. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "show.h"

static volatile sig_atomic_t caught;

static void note(int signal) {
    caught += signal;
}

static void note_sender(int signal, siginfo_t *details, void *context) {
    (void)context;
    caught = details->si_signo == signal && details->si_pid == getpid() && details->si_code == SI_USER;
}

static int status_of(pid_t child) {
    int status;
    return waitpid(child, &status, 0) == child ? status : -1;
}

static void signals(void) {
    sigset_t set;
    SHOW(signal(SIGUSR1, note) == SIG_DFL);
    SHOW(signal(SIGKILL, note) == SIG_ERR);
    SHOW(raise(SIGUSR1) + raise(SIGWINCH));
    SHOW(sigemptyset(&set) + sigaddset(&set, SIGUSR1) + sigprocmask(SIG_BLOCK, &set, NULL));
    SHOW(raise(SIGUSR1) + raise(SIGUSR1));
    SHOW(caught);
    SHOW(sigpending(&set) + sigismember(&set, SIGUSR1));
    SHOW(sigprocmask(SIG_UNBLOCK, &set, NULL));
    SHOW(caught);
    SHOW(sigaddset(&set, 65));
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    SHOW(sigaction(SIGUSR2, &action, NULL) + kill(getpid(), SIGUSR2));
    SHOW(caught);
    SHOW(signal(SIGUSR2, SIG_DFL) == SIG_DFL);
}

static void timers(void) {
    int ends[2];
    char byte;
    struct itimerval often = {{0, 2000}, {0, 2000}}, never = {0};
    SHOW(alarm(100));
    SHOW(alarm(0) > 90);
    SHOW(pipe(ends) + sigaction(SIGALRM, &(struct sigaction){.sa_handler = note}, NULL));
    setitimer(ITIMER_REAL, &often, NULL);
    int paused = pause(), got = read(ends[0], &byte, 1), error = errno;
    setitimer(ITIMER_REAL, &never, NULL);
    printf("%d %d %d\n", paused, got, error);
    SHOW(close(ends[0]) + close(ends[1]));
}

/* More than a pipe holds, so that both sides have to wait. */
static void pipeline(void) {
    static char block[50000];
    int ends[2];
    SHOW(pipe(ends));
    pid_t child = fork();
    if (child == 0) {
        long total = 0;
        close(ends[1]);
        for (long count; (count = read(ends[0], block, 30000)) > 0;)
            total += count;
        SHOW(total);
        exit(3);
    }
    int early = waitpid(child, NULL, WNOHANG);
    long written = write(ends[1], block, sizeof block) + write(ends[1], block, sizeof block);
    close(ends[1]);
    SHOW(status_of(child));
    SHOW(early + written);
    SHOW(wait(NULL));
    close(ends[0]);
}

static void deaths(void) {
    int ends[2];
    SHOW(pipe(ends) + close(ends[0]));
    signal(SIGPIPE, SIG_DFL);
    pid_t child = fork();
    if (child == 0)
        _exit(write(ends[1], "x", 1));
    SHOW(status_of(child));
    signal(SIGPIPE, SIG_IGN);
    SHOW(write(ends[1], "x", 1));
    if ((child = fork()) == 0)
        _exit(pause());
    SHOW(kill(child, SIGTERM));
    SHOW(status_of(child));
}

static void sharing(void) {
    int *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int own = 1, parent = getpid(), file = fileno(tmpfile());
    char text[8] = "";
    SHOW(mkfifo("libc_processes.fifo", 0600));
    pid_t child = fork();
    if (child == 0) {
        *shared = own = 7;
        write(file, "child", 5);
        write(open("libc_processes.fifo", O_WRONLY), "fifo", 4);
        if (fork() == 0)
            _exit(1);
        wait(&own);
        _exit(WEXITSTATUS(own) + (getppid() == parent));
    }
    SHOW(read(open("libc_processes.fifo", O_RDONLY), text, 7) + puts(text));
    SHOW(status_of(child));
    SHOW(10 * *shared + own);
    SHOW(lseek(file, 0, SEEK_CUR));
    SHOW(unlink("libc_processes.fifo"));
}

int main(void) {
    signals();
    timers();
    pipeline();
    deaths();
    sharing();
    return 0;
}
