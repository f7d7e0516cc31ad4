package everypath.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Not for programs to call. It starts a program on the JVM as the engine does, for a replay or an exported test. */
public final class Launcher {
    private Launcher() {}

    /** Takes the entry point, such as {@code org.x.A.main}, and the program's arguments. */
    public static void main(String[] words) {
        int status;
        try {
            status = call(Launcher.class.getClassLoader(), words[0], Arrays.copyOfRange(words, 1, words.length));
        } catch (Throwable thrown) {
            try {
                thrown.printStackTrace();
            } finally {
                // This comes last, since a replay keeps only the end of a long trace.
                System.err.println("everypath-uncaught: " + thrown.getClass().getName());
            }
            status = 1;
        }
        System.out.flush();
        System.exit(status);
    }

    /** What a program has printed, and its exit status. */
    public record Outcome(String output, int status) {}

    /** Runs with assertions on, and with fresh copies of the program's classes. Each input is in hexadecimal. */
    public static synchronized Outcome run(String entry, String[] arguments, byte[] input, String... inputs) throws Throwable {
        PrintStream out = System.out;
        InputStream in = System.in;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Inputs.provide(Arrays.stream(inputs).map(HexFormat.of()::parseHex).toList());
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        System.setIn(new java.io.ByteArrayInputStream(input));
        try {
            int status = call(new FreshLoader(), entry, arguments);
            return new Outcome(printed.toString(StandardCharsets.UTF_8), status & 0xff);
        } finally {
            System.setOut(out);
            System.setIn(in);
        }
    }

    private static int call(ClassLoader loader, String entry, String[] arguments) throws Throwable {
        int dot = entry.lastIndexOf('.');
        Class<?> owner = Class.forName(entry.substring(0, dot), true, loader);
        Method method;
        try {
            method = owner.getDeclaredMethod(entry.substring(dot + 1), String[].class);
        } catch (NoSuchMethodException takesNothing) {
            method = owner.getDeclaredMethod(entry.substring(dot + 1));
        }
        method.setAccessible(true);
        try {
            Object result = method.getParameterCount() == 0 ? method.invoke(null) : method.invoke(null, (Object) arguments);
            return method.getReturnType() == int.class ? (int) result : 0;
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    private static final class FreshLoader extends ClassLoader {
        FreshLoader() {
            super(getPlatformClassLoader());
            setDefaultAssertionStatus(true);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Inputs.class.getName())) {
                return Inputs.class;
            }
            try (InputStream file = Launcher.class.getClassLoader().getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (file == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length, Launcher.class.getProtectionDomain());
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
    }
}
