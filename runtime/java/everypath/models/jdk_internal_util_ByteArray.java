package everypath.models;

/** From Java 21 on, streams of data go through this, and it through VarHandles. */
final class jdk_internal_util_ByteArray {
    static void initialise() {}

    private static long get(byte[] bytes, int start, int count) {
        long value = 0;
        for (int index = 0; index < count; index++) {
            value = value << Byte.SIZE | bytes[start + index] & 0xff;
        }
        return value;
    }

    private static void set(byte[] bytes, int start, int count, long value) {
        java.util.Objects.checkFromIndexSize(start, count, bytes.length);
        for (int index = 0; index < count; index++) {
            bytes[start + index] = (byte) (value >> Byte.SIZE * (count - 1 - index));
        }
    }

    static char getChar(byte[] bytes, int start) {
        return (char) get(bytes, start, 2);
    }

    static void setChar(byte[] bytes, int start, char value) {
        set(bytes, start, 2, value);
    }

    static short getShort(byte[] bytes, int start) {
        return (short) get(bytes, start, 2);
    }

    static void setShort(byte[] bytes, int start, short value) {
        set(bytes, start, 2, value);
    }

    static int getUnsignedShort(byte[] bytes, int start) {
        return (int) get(bytes, start, 2);
    }

    static void setUnsignedShort(byte[] bytes, int start, int value) {
        set(bytes, start, 2, value);
    }

    static int getInt(byte[] bytes, int start) {
        return (int) get(bytes, start, 4);
    }

    static void setInt(byte[] bytes, int start, int value) {
        set(bytes, start, 4, value);
    }

    static long getLong(byte[] bytes, int start) {
        return get(bytes, start, 8);
    }

    static void setLong(byte[] bytes, int start, long value) {
        set(bytes, start, 8, value);
    }
}
