package everypath;

import everypath.internal.Inputs;

/**
 * The inputs of a program. Under everypath each stands for all its values at once. On the JVM each has its value from a test.
 *
 * <p>A name is for the reader of a test.
 */
public final class Everypath {
    private Everypath() {}

    public static boolean anyBoolean(String name) {
        return (Inputs.number(name, 'Z') & 1) == 1;
    }

    public static byte anyByte(String name) {
        return (byte) Inputs.number(name, 'B');
    }

    public static char anyChar(String name) {
        return (char) Inputs.number(name, 'C');
    }

    public static short anyShort(String name) {
        return (short) Inputs.number(name, 'S');
    }

    public static int anyInt(String name) {
        return (int) Inputs.number(name, 'I');
    }

    /** From {@code least} to {@code most}, with both. */
    public static int anyInt(String name, int least, int most) {
        int value = anyInt(name);
        assume(least <= value);
        assume(value <= most);
        return value;
    }

    public static long anyLong(String name) {
        return Inputs.number(name, 'J');
    }

    public static float anyFloat(String name) {
        return Float.intBitsToFloat((int) Inputs.number(name, 'F'));
    }

    public static double anyDouble(String name) {
        return Double.longBitsToDouble(Inputs.number(name, 'D'));
    }

    /** Of any length up to {@code longest}. Each length has paths of its own. */
    public static String anyString(String name, int longest) {
        return Inputs.text(name, Inputs.length(name, 0, longest, true));
    }

    /** Of just this length. */
    public static byte[] anyBytes(String name, int length) {
        return Inputs.fill(name, new byte[length], length, 'B');
    }

    public static char[] anyChars(String name, int length) {
        return Inputs.fill(name, new char[length], length, 'C');
    }

    public static int[] anyInts(String name, int length) {
        return Inputs.fill(name, new int[length], length, 'I');
    }

    public static long[] anyLongs(String name, int length) {
        return Inputs.fill(name, new long[length], length, 'J');
    }

    /** Leaves out the inputs for which the condition is false. */
    public static void assume(boolean condition) {
        Inputs.assume(condition);
    }
}
