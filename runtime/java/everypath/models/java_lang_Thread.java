package everypath.models;

import everypath.runtime.Engine;

/** There is one thread, which locks take for their owner. */
final class java_lang_Thread {
    private static Thread only;

    static void initialise() {}

    static Thread currentThread() {
        return only == null ? only = Engine.allocate(Thread.class) : only;
    }

    static boolean interrupted() {
        return false;
    }

    static void onSpinWait() {}

    static void final_yield() {}

    boolean isInterrupted() {
        return false;
    }

    boolean isVirtual() {
        return false;
    }

    ClassLoader getContextClassLoader() {
        return ClassLoader.getSystemClassLoader();
    }

    String getName() {
        return "main";
    }

    long getId() {
        return 1;
    }
}
