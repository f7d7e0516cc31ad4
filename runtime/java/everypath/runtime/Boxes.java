package everypath.runtime;

/**
 * The JVM has one box for each small number. Choosing among those by a symbolic value would fork each time, so such a value gets a new box,
 * and `==` makes up for it.
 */
public final class Boxes {
    private static final int HAS_SYMBOLIC_BOXES = 8;
    /** The second word of a header, where an array has its length. No length is negative. */
    private static final int MARK = 4;
    private static final int FROM_VALUE_OF = -1;
    private static final int SMALLEST = -128;
    private static final int LARGEST = 127;

    public static final int BYTE = 0;
    public static final int CHARACTER = 1;
    public static final int SHORT = 2;
    public static final int INTEGER = 3;
    public static final int LONG = 4;

    private static Object[] cache;

    private Boxes() {}

    /** Null unless the path has boxed this small number before. */
    public static Object cached(int kind, long value) {
        return cache == null || Engine.isSymbolic(value) || value < SMALLEST || value > LARGEST ? null : cache[place(kind, value)];
    }

    public static Object keep(int kind, long value, Object box) {
        Engine.putInt(box, MARK, FROM_VALUE_OF);
        if (Engine.isSymbolic(value)) {
            Engine.putByte(Engine.statics(), HAS_SYMBOLIC_BOXES, (byte) 1);
        } else if (value >= SMALLEST && value <= LARGEST) {
            if (cache == null) {
                cache = new Object[place(LONG + 1, SMALLEST)];
            }
            cache[place(kind, value)] = box;
        }
        return box;
    }

    private static int place(int kind, long value) {
        return 256 * kind + (int) value - SMALLEST;
    }

    public static boolean areSame(Object first, Object second) {
        if (!isFromValueOf(first) || !isFromValueOf(second) || Classes.of(first) != Classes.of(second)) {
            return false;
        }
        long value = valueOf(first);
        return value == valueOf(second) & value >= SMALLEST & value <= LARGEST;
    }

    private static boolean isFromValueOf(Object object) {
        return object != null && Engine.getInt(object, MARK) == FROM_VALUE_OF;
    }

    private static long valueOf(Object box) {
        return box instanceof Character letter ? letter : ((Number) box).longValue();
    }
}
