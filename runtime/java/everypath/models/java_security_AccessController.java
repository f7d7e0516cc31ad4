package everypath.models;

import java.security.PrivilegedAction;

final class java_security_AccessController {
    static void initialise() {}

    static Object doPrivileged(PrivilegedAction<?> action) {
        return action.run();
    }
}
