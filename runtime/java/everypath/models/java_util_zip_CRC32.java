package everypath.models;

final class java_util_zip_CRC32 {
    private static final int POLYNOMIAL = 0xedb88320;

    static void initialise() {}

    static int update(int sum, int value) {
        int rest = ~sum ^ value & 0xff;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            rest = rest >>> 1 ^ -(rest & 1) & POLYNOMIAL;
        }
        return ~rest;
    }

    static int updateBytes0(int sum, byte[] bytes, int start, int count) {
        for (int index = 0; index < count; index++) {
            sum = update(sum, bytes[start + index]);
        }
        return sum;
    }
}
