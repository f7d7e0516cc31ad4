package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Pending;

public final class java_lang_Double {
    static long doubleToRawLongBits(double value) {
        return Engine.toBits(value);
    }

    static double longBitsToDouble(long bits) {
        return Engine.fromBits(bits);
    }

    static String toString(double value) {
        return Engine.isSymbolic(Engine.toBits(value)) ? Pending.of(value) : original_toString(value);
    }

    public static native String original_toString(double value);
}
