package shop;

import java.io.IOException;
import java.util.List;

/** For --function. */
public class Methods {
    enum Unit { GRAM, KILO }

    private int calls;

    public static int average(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum / values.length;
    }

    public static int digit(String text) throws IOException {
        if (text.length() != 1 || text.charAt(0) < '0' || text.charAt(0) > '9') {
            throw new IOException("no digit");
        }
        return text.charAt(0) - '0';
    }

    public static char first(String text) throws Exception {
        return text.charAt(0);
    }

    public static void swap(byte[] pair) {
        if (pair != null && pair.length == 2 && pair[0] > pair[1]) {
            byte first = pair[0];
            pair[0] = pair[1];
            pair[1] = first;
        }
    }

    static Object describe(Unit unit, Long amount, boolean asList, String[] notes) {
        if (notes == null || notes.length == 0) {
            return asList ? List.of(unit, amount) : unit;
        }
        return notes[0] == null ? new Object() : asList ? new char[][] {notes[0].toCharArray()} : notes[0] + '"';
    }

    public double scale(double factor) {
        return factor > 1 ? factor * ++calls : Double.NaN;
    }

    public float scale(float factor, short times) {
        return factor;
    }

    private static void hidden() {}

    static void takes(List<String> list) {}
}
