package everypath.runtime;

import everypath.models.java_lang_String;
import everypath.models.java_lang_Throwable;

/** What lowered code calls, by name alone. It has no initialiser, so no use of it needs a check. */
public final class Vm {
    static final byte BEGUN = 1;
    private static final byte FAILED = 2;
    /** A test with a larger array might not fit into the heap of a real JVM. */
    private static final long MOST_BYTES_OF_AN_ARRAY = 256L << 20;

    /** Saying it again would cost thousands of instructions. */
    private static String lastAssumed;

    private Vm() {}

    /** Cuts the path. The result is for a `throw`, which tells javac so. */
    public static Error unsupported(String construct) {
        Builtins.__everypath_unsupported(Texts.forBuiltin(construct));
        return null;
    }

    public static void assumes(String sentence) {
        if (sentence != lastAssumed) {
            lastAssumed = sentence;
            Builtins.__everypath_assumes(Texts.forBuiltin(sentence));
        }
    }

    static String[] arguments(int count, Object list) {
        String[] all = new String[count - 1];
        int kept = 0;
        for (int index = 1; index < count; index++) {
            String argument = Texts.ofUtf8(Engine.getReference(list, 8L * index));
            if (argument.equals("--sym-stdin") || argument.equals("-sym-stdin")) {
                StandardInput.makeSymbolic(number(Engine.getReference(list, 8L * ++index)));
            } else {
                all[kept++] = argument;
            }
        }
        String[] arguments = new String[kept];
        while (kept-- > 0) {
            arguments[kept] = all[kept];
        }
        return arguments;
    }

    /** Takes the address of digits that end in a zero. */
    private static int number(Object digits) {
        int number = 0;
        for (long at = 0; Engine.getByte(digits, at) != 0; at++) {
            number = 10 * number + Engine.getByte(digits, at) - '0';
        }
        return number;
    }

    public static void exit(int status) {
        Builtins.__everypath_exit(status);
    }

    static void uncaught(Throwable thrown) {
        Object trace = ((java_lang_Throwable) (Object) thrown).backtrace;
        Builtins.__everypath_uncaught(thrown instanceof AssertionError, Engine.at(trace == null ? trace(thrown) : trace, Engine.ELEMENTS));
        Console.put(Console.ERROR, thrown.toString());
        if (thrown.getMessage() == null && thrown.getCause() != null) {
            Console.put(Console.ERROR, ", caused by " + thrown.getCause());
        }
        Builtins.__everypath_exit_at_once(1);
    }

    public static long[] trace(Throwable thrown) {
        long[] trace = new long[64];
        Builtins.__everypath_trace_stack(thrown, Engine.at(trace, Engine.ELEMENTS));
        return trace;
    }

    static void beginInitialising(int state, int type) {
        if (Engine.getByte(Engine.statics(), state) == FAILED) {
            throw new NoClassDefFoundError("Could not initialize class " + Classes.name(type));
        }
        Engine.putByte(Engine.statics(), state, BEGUN);
    }

    static Throwable failInitialising(Throwable thrown, int state) {
        Engine.putByte(Engine.statics(), state, FAILED);
        return thrown instanceof Error ? thrown : new ExceptionInInitializerError(thrown);
    }

    static String literal(int place, int text) {
        String literal = java_lang_String.ofLiteral(Texts.constant(text));
        Engine.putReference(Engine.statics(), place, literal);
        return literal;
    }

    static Class<?> classOf(int type) {
        return Classes.objectOf(type);
    }

    public static Object newArray(int type, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Integer.toString(length));
        }
        long bytes = (long) length * Classes.word(type, Classes.BYTES);
        if (bytes > MOST_BYTES_OF_AN_ARRAY) {
            throw unsupported("an array of more than 256 MiB");
        }
        Object array = Builtins.__everypath_new(Engine.ELEMENTS + bytes, type);
        Engine.putInt(array, 4, length);
        return array;
    }

    public static Object newArrays(int type, int[] lengths) {
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException(Integer.toString(length));
            }
        }
        return newLevel(type, lengths, 0);
    }

    private static Object newLevel(int type, int[] lengths, int level) {
        Object array = newArray(type, lengths[level]);
        for (int index = 0; level + 1 < lengths.length && index < lengths[level]; index++) {
            Object inner = newLevel(Classes.word(type, Classes.COMPONENT), lengths, level + 1);
            Engine.putReference(array, Engine.ELEMENTS + 8L * index, inner);
        }
        return array;
    }

    public static void checkStore(int arrayType, Object value) {
        if (value != null && !Classes.isSubtype(Classes.of(value), Classes.word(arrayType, Classes.COMPONENT))) {
            throw new ArrayStoreException(Classes.name(Classes.of(value)));
        }
    }

    static void throwNullPointer() {
        throw new NullPointerException();
    }

    static void throwDivisionByZero() {
        throw new ArithmeticException("/ by zero");
    }

    static void throwOutOfBounds(int index, int length) {
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }

    static void throwBadCast(Object object, int type) {
        throw new ClassCastException("class " + Classes.name(Classes.of(object)) + " cannot be cast to class " + Classes.name(type));
    }

    static boolean isSameBox(Object first, Object second) {
        return Boxes.areSame(first, second);
    }

    static boolean isNamed(Object constant, String name) {
        return ((Enum<?>) constant).name().equals(name);
    }

    static boolean isText(Object value, String label) {
        return label.equals(value);
    }

    static boolean isNumber(Object value, int label) {
        return value instanceof Number number ? number.intValue() == label : value instanceof Character letter && letter == label;
    }
}
