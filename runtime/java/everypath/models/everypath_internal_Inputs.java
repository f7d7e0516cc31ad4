package everypath.models;

import everypath.internal.Inputs;
import everypath.runtime.Builtins;
import everypath.runtime.Engine;
import everypath.runtime.Texts;
import everypath.runtime.Vm;

final class everypath_internal_Inputs {
    /** The types of inputs after those of the primitives. */
    private static final int STRING = 8;
    private static final int LENGTH_OF_STRING = 9;
    private static final int LENGTH_OF_ARRAY = 10;

    private static void make(String name, Object array, int bytes, int type, boolean isArray) {
        Object address = Engine.at(array, Engine.ELEMENTS);
        Builtins.__everypath_make_typed(address, bytes, Texts.forBuiltin(name), Engine.firstInputType() + type, isArray);
    }

    private static int numberOf(char type) {
        return switch (type) {
            case 'Z' -> 0;
            case 'B' -> 1;
            case 'C' -> 2;
            case 'S' -> 3;
            case 'I' -> 4;
            case 'J' -> 5;
            case 'F' -> 6;
            default -> 7;
        };
    }

    static long number(String name, char type) {
        long[] value = new long[1];
        int bytes = Inputs.bytesOf(type);
        make(name, value, bytes, numberOf(type), false);
        return switch (bytes) {
            case 1 -> Engine.getByte(value, Engine.ELEMENTS);
            case 2 -> Engine.getChar(value, Engine.ELEMENTS);
            case 4 -> Engine.getInt(value, Engine.ELEMENTS);
            default -> value[0];
        };
    }

    static int length(String name, int least, int most, boolean isOfText) {
        int[] value = new int[1];
        make(name + ".length", value, Integer.BYTES, isOfText ? LENGTH_OF_STRING : LENGTH_OF_ARRAY, false);
        assume(least <= value[0]);
        assume(value[0] <= most);
        int length = least;
        while (length < most && value[0] != length) {
            length++;
        }
        Builtins.__everypath_keep_apart(length);
        return length;
    }

    static String text(String name, int length) {
        if (length < 0) {
            return null;
        }
        byte[] units = new byte[2 * length];
        make(name, units, units.length, STRING, true);
        return java_lang_String.ofUnits(units);
    }

    static Object fill(String name, Object array, int length, char type) {
        make(name, array, length * Inputs.bytesOf(type), numberOf(type), true);
        for (int at = Engine.ELEMENTS; type == 'Z' && at < Engine.ELEMENTS + length; at++) {
            Engine.putByte(array, at, (byte) (Engine.getByte(array, at) & 1));
        }
        return array;
    }

    static void assume(boolean condition) {
        Builtins.klee_assume(condition);
    }

    static void noteLimit(String sentence) {
        Vm.assumes(sentence);
    }
}
