package everypath.models;

final class jdk_internal_misc_UnsafeConstants {
    static int get_ADDRESS_SIZE0() {
        return 8;
    }

    static boolean get_BIG_ENDIAN() {
        return false;
    }

    static boolean get_UNALIGNED_ACCESS() {
        return true;
    }
}
