import static everypath.Everypath.anyInt;
import static everypath.Everypath.anyString;

import java.util.List;

/** Each public method has one bug, on the marked line. */
public class Bugs {
    static class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(int code) {
            super("code " + code);
        }
    }

    public static void index() {
        int[] table = new int[4];
        table[anyInt("index", 0, 4)] = 1; // BUG: exception
    }

    public static void claim() {
        int x = anyInt("x");
        assert Math.abs(x) >= 0 : "abs of " + x; // BUG: assertion
    }

    public static void library() {
        List.of(anyString("text", 1)).forEach(text -> text.charAt(0)); // BUG: exception
    }

    public static void rethrown() {
        int code = anyInt("code");
        try {
            if (code == 77) {
                throw new Refusal(code); // BUG: exception
            }
        } finally {
            System.out.println("cleaning up");
        }
    }

    static int aRecursionWhoseTraceIsLongerThanTheErrorOutputThatAReplayKeeps(int n) {
        return n == 0 ? 0 : aRecursionWhoseTraceIsLongerThanTheErrorOutputThatAReplayKeeps(n + 2) + 1; // BUG: stack-overflow
    }

    public static void recursion() {
        aRecursionWhoseTraceIsLongerThanTheErrorOutputThatAReplayKeeps(1);
    }
}
