package everypath.runtime;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Standard output and error. What is printed is worked out aside, so it forks nothing and costs nothing while exploring. */
public final class Console extends PrintStream {
    public static final int OUTPUT = 1;
    public static final int ERROR = 2;

    private int descriptor;
    private boolean isClosed;

    private Console() {
        super((OutputStream) null);
    }

    public static PrintStream of(int descriptor) {
        Console console = Engine.allocate(Console.class);
        console.descriptor = descriptor;
        return console;
    }

    public static boolean isError(PrintStream stream) {
        return stream instanceof Console console && console.descriptor == ERROR;
    }

    public static void put(int descriptor, String text) {
        byte[] bytes = new byte[3 * text.length()];
        for (int index = 0, end = Texts.encode(text, bytes); index < end; index++) {
            Builtins.__everypath_put_if(true, descriptor, bytes[index]);
        }
    }

    private void show(String text, String end) {
        if (!isClosed && Builtins.__everypath_aside()) {
            put(descriptor, text == null ? "null" : text);
            put(descriptor, end);
            Builtins.__everypath_exit_at_once(0);
        }
    }

    @Override
    public void write(int value) {
        Builtins.__everypath_put_if(!isClosed, descriptor, value);
    }

    @Override
    public void write(byte[] bytes, int start, int count) {
        java.util.Objects.checkFromIndexSize(start, count, bytes.length);
        for (int index = 0; index < count; index++) {
            write(bytes[start + index]);
        }
    }

    /** It overrides a method of Java 18 and newer. */
    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        isClosed = true;
    }

    @Override
    public boolean checkError() {
        return isClosed;
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        print(String.format(format, arguments));
        return this;
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    @Override
    public void print(boolean value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(int value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(long value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(float value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(double value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(String text) {
        show(text, "");
    }

    @Override
    public void println() {
        println("");
    }

    @Override
    public void println(boolean value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(Object value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(String text) {
        show(text, "\n");
    }
}
