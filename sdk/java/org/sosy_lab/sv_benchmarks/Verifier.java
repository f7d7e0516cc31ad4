package org.sosy_lab.sv_benchmarks;

import everypath.Everypath;
import everypath.internal.Inputs;

/** The calls that the Java tasks of SV-COMP make. */
public final class Verifier {
    private static final int LONGEST_STRING = 8;

    private Verifier() {}

    public static void assume(boolean condition) {
        Everypath.assume(condition);
    }

    public static boolean nondetBoolean() {
        return Everypath.anyBoolean("nondetBoolean");
    }

    public static byte nondetByte() {
        return Everypath.anyByte("nondetByte");
    }

    public static char nondetChar() {
        return Everypath.anyChar("nondetChar");
    }

    public static short nondetShort() {
        return Everypath.anyShort("nondetShort");
    }

    public static int nondetInt() {
        return Everypath.anyInt("nondetInt");
    }

    public static long nondetLong() {
        return Everypath.anyLong("nondetLong");
    }

    public static float nondetFloat() {
        return Everypath.anyFloat("nondetFloat");
    }

    public static double nondetDouble() {
        return Everypath.anyDouble("nondetDouble");
    }

    public static String nondetString() {
        Inputs.noteLimit("Verifier.nondetString gives at most " + LONGEST_STRING + " characters");
        return Everypath.anyString("nondetString", LONGEST_STRING);
    }
}
