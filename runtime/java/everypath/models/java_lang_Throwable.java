package everypath.models;

import everypath.runtime.Console;
import everypath.runtime.Vm;
import java.io.PrintStream;

public final class java_lang_Throwable {
    public Object backtrace;

    Throwable fillInStackTrace() {
        Throwable self = (Throwable) (Object) this;
        backtrace = Vm.trace(self);
        return self;
    }

    StackTraceElement[] getOurStackTrace() {
        throw Vm.unsupported("a stack trace that the program reads");
    }

    void printStackTrace(PrintStream stream) {
        if (!Console.isError(stream)) {
            getOurStackTrace();
        }
        stream.println(this);
    }

    void printStackTrace(java.io.PrintWriter writer) {
        getOurStackTrace();
    }
}
