package everypath.runtime;

/** Each of these becomes an op or two, with no check. An Object here may be any address. */
public final class Engine {
    /** Where the elements of an array begin. Before them are its class and its length, of 4 bytes each. */
    public static final int ELEMENTS = 8;

    private Engine() {}

    public static native byte getByte(Object base, long offset);

    public static native char getChar(Object base, int offset);

    public static native int getInt(Object base, long offset);

    public static native long getLong(Object base, long offset);

    public static native Object getReference(Object base, long offset);

    public static native void putByte(Object base, long offset, byte value);

    public static native void putChar(Object base, int offset, char value);

    public static native void putInt(Object base, long offset, int value);

    public static native void putLong(Object base, long offset, long value);

    public static native void putReference(Object base, long offset, Object value);

    public static native Object at(Object base, long offset);

    public static native void move(Object from, Object to, long bytes);

    public static native long address(Object object);

    public static native Object statics();

    public static native Object constants();

    /** Takes a class literal. Neither the class's initialiser nor a constructor runs. */
    public static native <T> T allocate(Class<T> type);

    public static native Object[] enumValues(int type);

    public static native int firstInputType();

    public static native int javaVersion();

    public static native boolean isSymbolic(int value);

    public static native boolean isSymbolic(long value);

    public static native int toBits(float value);

    public static native long toBits(double value);

    public static native float fromBits(int bits);

    public static native double fromBits(long bits);

    public static native int leadingZeros(int value);

    public static native int leadingZeros(long value);

    public static native int trailingZeros(int value);

    public static native int trailingZeros(long value);

    public static native double sqrt(double value);

    public static native double floor(double value);

    public static native double ceil(double value);

    public static native double rint(double value);
}
