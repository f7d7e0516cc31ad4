package everypath.runtime;

import java.io.InputStream;
import java.util.Objects;

/** What lies under System.in. Its inputs have the names and sizes that they have in C, so the same tools read the tests. */
public final class StandardInput extends InputStream {
    /** The `struct stat` of x86-64, as words. */
    private static final int STATUS_WORDS = 18;
    private static final int MODE_WORD = 3;
    private static final int SIZE_WORD = 6;
    private static final long READABLE_FILE = 0100644;

    private static byte[] bytes;
    private int position;

    /** For --sym-stdin. Java cannot ask for the status, so that only describes a plain file. */
    static void makeSymbolic(int size) {
        bytes = new byte[size];
        make(bytes, size, "stdin");
        long[] status = new long[STATUS_WORDS];
        make(status, Long.BYTES * STATUS_WORDS, "stdin_stat");
        Builtins.klee_assume(status[MODE_WORD] == READABLE_FILE);
        Builtins.klee_assume(status[SIZE_WORD] == size);
    }

    private static void make(Object array, int size, String name) {
        Builtins.klee_make_symbolic(Engine.at(array, Engine.ELEMENTS), size, Texts.forBuiltin(name));
    }

    /** The first read takes the input, since that is where each run of `grammar` starts. */
    private int left() {
        if (bytes == null) {
            bytes = Builtins.__everypath_has_concrete_inputs() ? text() : givenFile();
        }
        return bytes.length - position;
    }

    private static byte[] text() {
        int[] length = new int[1];
        make(length, Integer.BYTES, "stdin_length");
        byte[] text = new byte[length[0]];
        make(text, text.length, "stdin_text");
        return text;
    }

    /** That of --stdin has an empty path. */
    private static byte[] givenFile() {
        Object[] path = new Object[1];
        long[] modeAndSize = new long[2];
        Object mode = Engine.at(modeAndSize, Engine.ELEMENTS);
        for (int index = 0; ; index++) {
            Object data = Builtins.__everypath_given_file(index, Engine.at(path, Engine.ELEMENTS), mode, Engine.at(mode, Long.BYTES));
            if (data == null) {
                Vm.assumes("standard input is empty; --sym-stdin N or --stdin FILE gives another");
                return new byte[0];
            }
            if (Engine.getByte(path[0], 0) == 0) {
                byte[] copy = new byte[(int) modeAndSize[1]];
                Engine.move(data, Engine.at(copy, Engine.ELEMENTS), copy.length);
                return copy;
            }
        }
    }

    @Override
    public int available() {
        return left();
    }

    @Override
    public int read() {
        return left() == 0 ? -1 : bytes[position++] & 0xff;
    }

    @Override
    public int read(byte[] to, int start, int most) {
        Objects.checkFromIndexSize(start, most, to.length);
        int count = Math.min(most, left());
        System.arraycopy(bytes, position, to, start, count);
        position += count;
        return count == 0 && most > 0 ? -1 : count;
    }
}
