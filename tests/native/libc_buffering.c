/* Output to a pipe waits in stdio's buffer: `write` overtakes it, `fork` copies it and `_exit` loses it. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    printf("second\n");
    if (write(1, "first\n", 6) != 6)
        return 1;
    fflush(stdout);
    for (int line = 0; line < 500; line++) {
        printf("line %d of many\n", line);
        if (line % 100 == 0 && write(1, "|", 1) != 1)
            return 1;
    }
    fflush(NULL);
    printf("twice\n");
    if (fork() == 0)
        return 0;
    wait(NULL);
    fflush(stdout);
    printf("never\n");
    _exit(3);
}
