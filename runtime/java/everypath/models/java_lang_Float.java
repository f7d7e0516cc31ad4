package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Pending;

public final class java_lang_Float {
    static int floatToRawIntBits(float value) {
        return Engine.toBits(value);
    }

    static float intBitsToFloat(int bits) {
        return Engine.fromBits(bits);
    }

    static String toString(float value) {
        return Engine.isSymbolic(Engine.toBits(value)) ? Pending.of(value) : original_toString(value);
    }

    public static native String original_toString(float value);
}
