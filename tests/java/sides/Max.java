class Max {
    static int max(int a, int b) {
        return Math.max(a, b);
    }

    static int wrong(int a, int b) {
        return a - b > 0 ? a : b;
    }

    static boolean areSmall(int a, int b) {
        return a >= 0 && b >= 0;
    }

    static int reverse(int bits) {
        return Integer.reverse(bits);
    }

    static int wrongReverse(int bits) {
        bits = (bits & 0x55555555) << 1 | bits >> 1 & 0x55555555;
        bits = (bits & 0x33333333) << 2 | bits >> 2 & 0x33333333;
        bits = (bits & 0x0f0f0f0f) << 4 | bits >> 4 & 0x0f0f0f0f;
        return bits << 24 | (bits & 0xff00) << 8 | bits >> 8 & 0xff00 | bits >> 24;
    }

    static int sumAndClear(byte[] bytes) {
        int sum = 0;
        for (byte one : bytes) {
            sum += one & 0xff;
        }
        java.util.Arrays.fill(bytes, (byte) 0);
        return sum;
    }

    static int quotient(int a, int b) {
        return a / b;
    }
}
