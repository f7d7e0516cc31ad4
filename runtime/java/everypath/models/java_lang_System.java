package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Console;
import everypath.runtime.Engine;
import everypath.runtime.StandardInput;
import everypath.runtime.Vm;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.io.PrintStream;

final class java_lang_System {
    static PrintStream out;
    static PrintStream err;
    static InputStream in;
    private static boolean hasHashed;
    private static long nanoseconds;

    static void initialise() {}

    static PrintStream get_out() {
        return out == null ? out = Console.of(Console.OUTPUT) : out;
    }

    static PrintStream get_err() {
        return err == null ? err = Console.of(Console.ERROR) : err;
    }

    static InputStream get_in() {
        return in == null ? in = new BufferedInputStream(new StandardInput()) : in;
    }

    static void setOut(PrintStream stream) {
        out = stream;
    }

    static void setErr(PrintStream stream) {
        err = stream;
    }

    static void setIn(InputStream stream) {
        in = stream;
    }

    static void exit(int status) {
        Vm.exit(status);
    }

    static native void setJavaLangAccess();

    static void gc() {}

    static java_lang_SecurityManager getSecurityManager() {
        return null;
    }

    static String lineSeparator() {
        return "\n";
    }

    static String getenv(String name) {
        Vm.assumes("no environment variable is set");
        return null;
    }

    static String getProperty(String name) {
        return getProperty(name, null);
    }

    static String getProperty(String name, String otherwise) {
        return switch (name) {
            case "line.separator" -> "\n";
            case "file.separator" -> "/";
            case "path.separator" -> ":";
            case "file.encoding" -> "UTF-8";
            case "os.name" -> "Linux";
            case "user.language" -> "en";
            case "user.country" -> "US";
            case "java.specification.version", "java.version" -> Integer.toString(Engine.javaVersion());
            default -> {
                Vm.assumes("no system property is set, apart from the separators, the encoding, the locale and the names of the system");
                yield otherwise;
            }
        };
    }

    static long nanoTime() {
        Vm.assumes("the clock starts at one fixed time, and each reading takes a millisecond");
        return nanoseconds += 1_000_000;
    }

    static long currentTimeMillis() {
        return 1_700_000_000_000L + nanoTime() / 1_000_000;
    }

    static int identityHashCode(Object object) {
        if (object == null) {
            return 0;
        }
        if (!hasHashed) {
            hasHashed = true;
            Vm.assumes("objects have the identity hashes that everypath gave them");
        }
        return (int) (Engine.address(object) * 0x9e3779b97f4a7c15L >>> 33);
    }

    static void arraycopy(Object from, int start, Object to, int place, int count) {
        if (from == null || to == null) {
            throw new NullPointerException();
        }
        int type = Classes.of(from);
        int other = Classes.of(to);
        int element = Classes.word(type, Classes.COMPONENT);
        if (element == Classes.NONE || type != other && (element < Classes.PRIMITIVES || Classes.word(other, Classes.COMPONENT) < Classes.PRIMITIVES)) {
            throw new ArrayStoreException("arraycopy: type mismatch: can not copy " + Classes.name(type) + " into " + Classes.name(other));
        }
        if ((start | place | count) < 0 | count > Engine.getInt(from, 4) - start | count > Engine.getInt(to, 4) - place) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: " + count + " elements from index " + start + " to index " + place + " are out of bounds");
        }
        if (type == other || Classes.isSubtype(type, other)) {
            long bytes = Classes.word(type, Classes.BYTES);
            Engine.move(Engine.at(from, Engine.ELEMENTS + bytes * start), Engine.at(to, Engine.ELEMENTS + bytes * place), bytes * count);
            return;
        }
        for (int index = 0; index < count; index++) {
            ((Object[]) to)[place + index] = ((Object[]) from)[start + index];
        }
    }
}
