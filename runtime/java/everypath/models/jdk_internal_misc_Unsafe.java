package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Engine;

/** Memory outside objects stays native, so a use of it is cut. */
final class jdk_internal_misc_Unsafe {
    static void registerNatives() {}

    void loadFence() {}

    void storeFence() {}

    void fullFence() {}

    int arrayBaseOffset0(Class<?> array) {
        return Engine.ELEMENTS;
    }

    int arrayIndexScale0(Class<?> array) {
        return Classes.word(Classes.numberOf(array), Classes.BYTES);
    }

    void copyMemory0(Object from, long start, Object to, long place, long bytes) {
        Engine.move(Engine.at(from, start), Engine.at(to, place), bytes);
    }

    byte getByte(Object base, long offset) {
        return Engine.getByte(base, offset);
    }

    void putByte(Object base, long offset, byte value) {
        Engine.putByte(base, offset, value);
    }

    char getChar(Object base, long offset) {
        return Engine.getChar(base, (int) offset);
    }

    short getShort(Object base, long offset) {
        return (short) getChar(base, offset);
    }

    void putShort(Object base, long offset, short value) {
        Engine.putChar(base, (int) offset, (char) value);
    }

    int getInt(Object base, long offset) {
        return Engine.getInt(base, offset);
    }

    void putInt(Object base, long offset, int value) {
        Engine.putInt(base, offset, value);
    }

    int getIntVolatile(Object base, long offset) {
        return Engine.getInt(base, offset);
    }

    void putIntVolatile(Object base, long offset, int value) {
        Engine.putInt(base, offset, value);
    }

    boolean compareAndSetInt(Object base, long offset, int expected, int wanted) {
        if (getInt(base, offset) != expected) {
            return false;
        }
        putInt(base, offset, wanted);
        return true;
    }

    long getLong(Object base, long offset) {
        return Engine.getLong(base, offset);
    }

    void putLong(Object base, long offset, long value) {
        Engine.putLong(base, offset, value);
    }

    long getLongVolatile(Object base, long offset) {
        return Engine.getLong(base, offset);
    }

    void putLongVolatile(Object base, long offset, long value) {
        Engine.putLong(base, offset, value);
    }

    boolean compareAndSetLong(Object base, long offset, long expected, long wanted) {
        if (getLong(base, offset) != expected) {
            return false;
        }
        putLong(base, offset, wanted);
        return true;
    }

    Object getReference(Object base, long offset) {
        return Engine.getReference(base, offset);
    }

    void putReference(Object base, long offset, Object value) {
        Engine.putReference(base, offset, value);
    }

    Object getReferenceVolatile(Object base, long offset) {
        return Engine.getReference(base, offset);
    }

    void putReferenceVolatile(Object base, long offset, Object value) {
        Engine.putReference(base, offset, value);
    }

    boolean compareAndSetReference(Object base, long offset, Object expected, Object wanted) {
        if (getReference(base, offset) != expected) {
            return false;
        }
        putReference(base, offset, wanted);
        return true;
    }
}
