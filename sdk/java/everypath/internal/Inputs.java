package everypath.internal;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Not for programs to call. On the JVM it takes inputs from the test that KTEST_FILE names. The engine has its own version.
 *
 * <p>A type is a letter of a descriptor, such as 'I' for int.
 */
public final class Inputs {
    private static final int MISMATCH_STATUS = 125;

    private static Queue<byte[]> objects;
    private static boolean isProvided;

    private Inputs() {}

    /** In place of a file. A misfit is then an error of the one test, and does not end the JVM. */
    static void provide(List<byte[]> inputs) {
        objects = new ArrayDeque<>(inputs);
        isProvided = true;
    }

    /** The value is in the low bits. */
    public static long number(String name, char type) {
        return next(take(name, bytesOf(type)), type);
    }

    /** From {@code least} to {@code most}, where -1 stands for null. */
    public static int length(String name, int least, int most, boolean isOfText) {
        int length = take(name, Integer.BYTES).getInt();
        assume(least <= length && length <= most);
        return length;
    }

    public static String text(String name, int length) {
        return length < 0 ? null : new String(fill(name, new char[length], length, 'C'));
    }

    public static <T> T fill(String name, T array, int length, char type) {
        ByteBuffer bytes = length == 0 ? null : take(name, length * bytesOf(type));
        for (int index = 0; index < length; index++) {
            long bits = next(bytes, type);
            switch (type) {
                case 'Z' -> ((boolean[]) array)[index] = (bits & 1) == 1;
                case 'B' -> ((byte[]) array)[index] = (byte) bits;
                case 'C' -> ((char[]) array)[index] = (char) bits;
                case 'S' -> ((short[]) array)[index] = (short) bits;
                case 'I' -> ((int[]) array)[index] = (int) bits;
                case 'F' -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
                case 'D' -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
                default -> ((long[]) array)[index] = bits;
            }
        }
        return array;
    }

    public static void assume(boolean condition) {
        if (!condition) {
            throw mismatch("the test does not meet an assumption");
        }
    }

    /** Lists a sentence among what a run assumes. */
    public static void noteLimit(String sentence) {}

    public static int bytesOf(char type) {
        return switch (type) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            default -> 8;
        };
    }

    private static long next(ByteBuffer bytes, char type) {
        return switch (bytesOf(type)) {
            case 1 -> bytes.get();
            case 2 -> bytes.getShort();
            case 4 -> bytes.getInt();
            default -> bytes.getLong();
        };
    }

    private static ByteBuffer take(String name, int size) {
        if (objects == null) {
            objects = read(System.getenv("KTEST_FILE"));
        }
        byte[] object = objects.poll();
        if (object == null || object.length != size) {
            throw mismatch("the test has " + (object == null ? 0 : object.length) + " bytes for `" + name + "`, which takes " + size);
        }
        return ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Queue<byte[]> read(String path) {
        if (path == null) {
            throw mismatch("set KTEST_FILE to the test that this program is to run on");
        }
        try {
            ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(Path.of(path)));
            if (!new String(part(file, 5), StandardCharsets.ISO_8859_1).equals("KTEST")) {
                throw mismatch(path + " is not a .ktest file");
            }
            int version = file.getInt();
            for (int arguments = file.getInt(); arguments > 0; arguments--) {
                part(file, file.getInt());
            }
            part(file, version >= 2 ? 2 * Integer.BYTES : 0);
            Queue<byte[]> all = new ArrayDeque<>();
            for (int count = file.getInt(); count > 0; count--) {
                part(file, file.getInt());
                all.add(part(file, file.getInt()));
            }
            return all;
        } catch (IOException | BufferUnderflowException error) {
            throw mismatch("cannot read the test " + path + ": " + error);
        }
    }

    private static byte[] part(ByteBuffer file, int size) {
        if (size < 0 || size > file.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] part = new byte[size];
        file.get(part);
        return part;
    }

    /** In a replay it does not return, since the program could catch an exception. */
    private static Error mismatch(String message) {
        if (!isProvided) {
            System.out.flush();
            System.err.println("everypath-replay: " + message);
            Runtime.getRuntime().halt(MISMATCH_STATUS);
        }
        return new Error(message);
    }
}
