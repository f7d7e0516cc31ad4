package everypath.models;

final class jdk_internal_util_ArraysSupport {
    /** Says that all elements are left to the caller's plain loop. */
    static int vectorizedMismatch(Object first, long start, Object second, long otherStart, int length, int scale) {
        return ~length;
    }
}
