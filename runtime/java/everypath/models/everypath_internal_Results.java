package everypath.models;

import everypath.runtime.Builtins;
import everypath.runtime.Console;

final class everypath_internal_Results {
    static native String line(String start, String link, Object value);

    static void print(boolean isOutput, String start, String link, Object value) {
        if (Builtins.__everypath_aside()) {
            Console.put(isOutput ? Console.OUTPUT : Console.ERROR, line(start, link, value));
            Builtins.__everypath_exit_at_once(0);
        }
    }
}
