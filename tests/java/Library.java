import static everypath.Everypath.anyBoolean;
import static everypath.Everypath.anyByte;
import static everypath.Everypath.anyBytes;
import static everypath.Everypath.anyChar;
import static everypath.Everypath.anyInt;
import static everypath.Everypath.anyInts;
import static everypath.Everypath.anyLong;
import static everypath.Everypath.anyString;
import static java.lang.System.out;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Each public method is a program with no bug, whose output is compared with the JVM's. */
public class Library {
    enum Suit { CLUBS, HEARTS, SPADES }

    public static void strings() {
        String text = anyString("text", 2);
        if (text.equals("ok") || text.startsWith("#")) {
            out.println(text.substring(1) + text.indexOf('k') + text.hashCode());
        }
        out.println(text.trim().isEmpty() + " " + text.compareTo("m") + " " + text.replace('a', 'b'));
    }

    public static void interning() {
        String text = anyString("text", 1).intern();
        out.println(text == "x" ? "the literal" : "another");
        switch (text) {
            case "a", "b" -> out.println("early");
            default -> out.println("late");
        }
    }

    public static void builders() {
        StringBuilder text = new StringBuilder("n=").append(anyInt("n", -20, 120)).append(anyChar("c")).append(anyBoolean("b"));
        String early = text.toString();
        text.insert(0, text.length()).setCharAt(1, '!');
        out.println(early + text.reverse());
    }

    public static void numbersAsText() {
        int number = anyInt("number", -11, 110);
        assert Integer.parseInt(String.valueOf(number)) == number;
        out.println(Integer.toHexString(number) + " " + anyLong("wide") + " " + 0.1 * 3 + " " + Double.parseDouble("1e-3"));
    }

    public static void lists() {
        List<Integer> list = new ArrayList<>();
        for (int value : anyInts("values", 3)) {
            list.add(value);
        }
        Collections.sort(list);
        assert list.get(0) <= list.get(2);
        try {
            out.println(list.remove(anyInt("index")) + " leaves " + list.size());
        } catch (IndexOutOfBoundsException outside) {
            out.println(outside.getMessage());
        }
    }

    public static void maps() {
        Map<Integer, String> names = new HashMap<>();
        names.put(anyInt("first"), "first");
        names.merge(anyInt("second"), "second", String::concat);
        out.println(names.size() + " " + names.getOrDefault(7, "none"));
    }

    public static void mapsOfStrings() {
        Map<String, Integer> counts = new HashMap<>(Map.of("a", 1));
        counts.merge(anyString("word", 1), 1, Integer::sum);
        out.println(new TreeMap<>(counts));
    }

    public static void boxing() {
        int value = anyInt("value");
        Integer first = value;
        Integer second = value;
        out.println(first == second ? "one box" : "two boxes");
        out.println(first == Integer.valueOf(5) ? "five" : "other");
        Object wide = (long) value;
        Character letter = anyChar("letter");
        out.println(first.equals(second) + " " + first.equals(wide) + " " + (letter == Character.valueOf(letter.charValue())));
    }

    public static void bigIntegers() {
        BigInteger number = BigInteger.valueOf(anyByte("number"));
        BigInteger large = number.shiftLeft(70).add(BigInteger.TEN);
        assert large.subtract(BigInteger.TEN).shiftRight(70).equals(number);
        out.println(large.signum() + " " + number.multiply(number).intValue() + " " + large.bitLength());
        out.println(BigInteger.valueOf(3).pow(50).mod(new BigInteger("1000000007")) + " " + new BigDecimal("1.10").add(BigDecimal.ONE));
    }

    public static void streams() {
        int[] values = anyInts("values", 2);
        out.println(IntStream.of(values).filter(value -> value > 0).map(value -> 2 * value).sum());
        Optional<Integer> least = Arrays.stream(values).boxed().sorted(Comparator.reverseOrder()).findFirst();
        out.println(least.get() + Stream.of("a", "bb", "cc").collect(Collectors.groupingBy(String::length, Collectors.joining("+"))).toString());
    }

    public static void enums() {
        Suit suit = Suit.values()[anyInt("suit", 0, 2)];
        Map<Suit, String> colours = new EnumMap<>(Map.of(Suit.HEARTS, "red"));
        out.println(colours.get(suit) + " " + Suit.valueOf(suit.name()).ordinal() + " " + EnumSet.complementOf(EnumSet.of(suit)));
    }

    public static void encodings() {
        byte[] bytes = anyBytes("bytes", 2);
        assert Arrays.equals(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)), bytes);
        out.println(new String(bytes, StandardCharsets.UTF_8).length() + " " + ByteBuffer.wrap(bytes).getShort());
    }

    public static void characters() {
        char letter = (char) anyInt("letter", 0, 127);
        out.println(Character.isDigit(letter) ? "digit" : Character.isWhitespace(letter) ? "space" : String.valueOf(letter).toUpperCase());
    }

    public static void formatting() {
        out.printf("%3d|%-4s|%.2f|%x%n", anyInt("number", 8, 11), "ab", 2.5, 255);
        out.println(String.join("-", "a,b;c".split("[,;]")) + ("x" + (char) anyInt("letter", 40, 60)).matches("x\\d+"));
    }

    public static void queues() {
        PriorityQueue<Integer> heap = new PriorityQueue<>(List.of(anyInt("first"), anyInt("second"), 0));
        ArrayDeque<Integer> line = new ArrayDeque<>(heap);
        BitSet bits = new BitSet();
        bits.set(anyInt("bit", 62, 65));
        out.println(heap.poll() + " " + line.peekLast() + " " + bits.length() + " " + new Random(4).nextInt(100));
    }

    public static void concurrentClasses() {
        Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        counts.computeIfAbsent(anyBoolean("which") ? "a" : "b", key -> new AtomicInteger()).addAndGet(anyInt("step"));
        lock.unlock();
        out.println(counts + new AtomicReference<>("x").updateAndGet(old -> old + old) + ThreadLocal.withInitial(() -> 3).get());
    }

    public static void scanning() {
        Scanner scanner = new Scanner("12 " + (anyBoolean("isWord") ? "ab" : "34"));
        out.println(scanner.nextInt() + scanner.next());
    }

    public static void checksums() {
        CRC32 sum = new CRC32();
        sum.update(anyBytes("bytes", 3));
        out.println(sum.getValue() + " " + Stream.of(1, 2).toList() + new DecimalFormat("#,##0.0%").format(-12.345));
    }
}
