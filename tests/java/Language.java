import static everypath.Everypath.anyBoolean;
import static everypath.Everypath.anyDouble;
import static everypath.Everypath.anyFloat;
import static everypath.Everypath.anyInt;
import static everypath.Everypath.anyLong;
import static java.lang.System.out;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.sosy_lab.sv_benchmarks.Verifier;

/** Each public method is a program with no bug, whose output is compared with the JVM's. */
public class Language {
    public static void arithmetic() {
        int a = anyInt("a");
        int b = anyInt("b");
        long wide = anyLong("wide");
        if (a == Integer.MIN_VALUE && b == -1 || a + 1 < a || b == 37 && wide == -5) {
            out.println("an edge");
        }
        out.println((a << b) + " " + (a >> b) + " " + (a >>> b) + " " + (wide << b) + " " + (wide >>> 70) + " " + -a * b);
        out.println((byte) a + " " + (short) a + " " + (int) (char) a + " " + (int) wide + " " + Long.compare(wide, a));
        try {
            out.println(a / b + " " + a % b + " " + wide % b);
        } catch (ArithmeticException zero) {
            out.println(zero);
        }
    }

    public static void floats() {
        double number = anyDouble("number");
        float single = anyFloat("single");
        if (number != number) {
            out.println("not a number");
        } else if (number > 1e19 || number < -1e10) {
            out.println("huge");
        }
        out.println((int) number + " " + (long) number + " " + (int) single + " " + -number + " " + (float) number);
        out.println((number < single) + " " + (number >= 0) + " " + Math.sqrt(2) + " " + Math.floor(-1.5) + " " + 7.5 % 2);
    }

    static int tries(int choice, StringBuilder log) {
        try {
            try (AutoCloseable resource = () -> log.append("closed ")) {
                log.append(resource != null);
                if (choice == 0) {
                    return 1;
                }
                int[] none = choice == 1 ? null : new int[choice - 3];
                choice = none[0] + 2;
            } catch (NullPointerException | NegativeArraySizeException expected) {
                log.append(expected.getClass().getSimpleName());
                throw new IllegalStateException(expected);
            } finally {
                log.append(" inner");
            }
        } catch (Exception any) {
            log.append(" ").append(any.getCause() == null ? any.getMessage() : "wrapped");
        } finally {
            log.append(" outer");
        }
        return choice;
    }

    public static void exceptions() {
        StringBuilder log = new StringBuilder();
        out.println(tries(anyInt("choice", 0, 9), log) + " " + log);
    }

    interface Shape {
        int area();

        default String describe() {
            return getClass().getSimpleName() + " of " + area();
        }
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Label(String text, double weight, long count) implements Shape {
        public int area() {
            return 0;
        }

        public String describe() {
            return Shape.super.describe() + "!";
        }
    }

    public static void records() {
        Shape[] shapes = {new Square(anyInt("side")), new Label("a", 0.5, 7), () -> 3};
        Shape shape = shapes[anyInt("which", 0, 1)];
        out.println(shape + " " + shape.describe() + " " + shape.hashCode() + " " + shapes[2].area());
        out.println(shape.equals(new Square(4)) || shape instanceof Label label && label.equals(new Label("a", 0.5, 7)));
    }

    public static void lambdas() {
        int kept = anyInt("kept");
        long wide = 5;
        IntSupplier plain = () -> kept + (int) wide;
        Function<Integer, Long> boxing = Long::valueOf;
        ToLongFunction<Integer> widening = Integer::intValue;
        BiFunction<String, Integer, Character> unbound = String::charAt;
        Supplier<StringBuilder> making = StringBuilder::new;
        Function<Integer, int[]> array = int[]::new;
        LongUnaryOperator twice = ((LongUnaryOperator) x -> 2 * x).andThen(Math::negateExact);
        out.println(plain.getAsInt() + " " + boxing.apply(kept) + " " + widening.applyAsLong(kept) + " " + twice.applyAsLong(kept));
        out.println(making.get().append(unbound.apply("ab", kept & 1)).append(array.apply(2).length));
    }

    static class Base {
        static {
            out.println("base");
        }
    }

    static class Derived extends Base {
        static final int CONSTANT = 4;
        static int value = 10 / divisor;
    }

    static int divisor;

    public static void initialisers() {
        divisor = anyInt("divisor");
        out.println(Derived.CONSTANT);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                out.println(Derived.value);
            } catch (ExceptionInInitializerError | NoClassDefFoundError failure) {
                out.println(failure.getClass());
            }
        }
    }

    public static void arrays() {
        long[][] grid = new long[anyInt("rows", 1, 2)][3];
        grid[grid.length - 1][anyInt("column", 0, 2)] += 5;
        Object[] objects = anyBoolean("areStrings") ? new String[1] : new Number[1];
        try {
            objects[0] = "text";
            out.println((Integer) objects[0]);
        } catch (ArrayStoreException | ClassCastException wrong) {
            out.println(wrong.getClass().getName());
        }
        Object copy = grid.clone();
        out.println(Arrays.toString(((long[][]) copy)[0]) + (copy instanceof Object[]) + (copy instanceof int[][]) + copy.getClass());
    }

    enum Light { RED, GREEN { @Override int seconds() { return 9; } }; int seconds() { return 1; } }

    public static synchronized void switches() {
        int key = Verifier.nondetInt();
        Light light = switch (key) {
            case -1000, 70000 -> Light.RED;
            case 1, 2, 3 -> Light.GREEN;
            default -> null;
        };
        try {
            synchronized (light) {
                switch (light) {
                    case RED -> out.println("stop");
                    default -> out.println(light.seconds());
                }
            }
        } catch (NullPointerException none) {
            System.exit(key & 15);
        }
    }

    static long total;
    int count;

    public static void theStack() {
        Language one = new Language();
        long[] wide = {anyLong("wide")};
        int a = anyInt("a");
        int b = a++ + (a = 2 * a) - (one.count += a--) + (a > 0 ? a++ : one.count++);
        total = wide[0]++ + (wide[0] <<= 2) + total++;
        out.println(a + " " + b + " " + one.count + " " + wide[0] + " " + total + " \u00e9\ud83d\ude00\ud800");
    }
}
