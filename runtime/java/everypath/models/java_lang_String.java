package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Pending;
import java.util.Comparator;

/**
 * Every string has 16-bit characters, as with -XX:-CompactStrings, so that making one does not fork on each character.
 *
 * <p>A symbolic number has a path for each count of digits. Most end up in a message that no code reads, so their strings are pending, and so is all
 * that is joined to them. Lowering makes the real code call {@code complete} before it touches {@code value}.
 */
public final class java_lang_String {
    private static final byte UTF16 = 1;
    /** The last chain. Its strings may be equal to those of any other. */
    private static final int SYMBOLIC_CHAIN = 251;

    /** The literals that the path has used, and the strings that it has interned, in chains. */
    private static Object[] interned;
    private static boolean hasInterned;
    private static Comparator<String> withoutCase;

    byte[] value;
    byte coder;
    int hash;
    Pending pending;
    private java_lang_String nextInterned;

    static void initialise() {}

    static boolean get_COMPACT_STRINGS() {
        return false;
    }

    static Comparator<String> get_CASE_INSENSITIVE_ORDER() {
        if (withoutCase == null) {
            withoutCase = Engine.allocate(java_lang_String$CaseInsensitiveComparator.class);
        }
        return withoutCase;
    }

    public static String ofUnits(byte[] units) {
        java_lang_String made = Engine.allocate(java_lang_String.class);
        made.value = units;
        made.coder = UTF16;
        return (String) (Object) made;
    }

    public static String ofPending(Pending pending) {
        String made = ofUnits(null);
        own(made).pending = pending;
        return made;
    }

    public static String ofLiteral(String text) {
        return hasInterned ? text.intern() : own(text).keep();
    }

    static java_lang_String own(String text) {
        return (java_lang_String) (Object) text;
    }

    /** The string must be complete, and have that index. */
    public static char unit(String text, int index) {
        return Engine.getChar(own(text).value, Engine.ELEMENTS + 2 * index);
    }

    static String valueOf(boolean value) {
        return Engine.isSymbolic(value ? 1 : 0) ? Pending.of(value) : value ? "true" : "false";
    }

    void complete() {
        java_lang_String whole = own(pending.text());
        value = whole.units();
        pending = null;
    }

    private byte[] units() {
        if (pending != null) {
            complete();
        }
        return value;
    }

    boolean isLatin1() {
        return false;
    }

    byte coder() {
        return UTF16;
    }

    int length() {
        return (pending == null ? value : units()).length >>> 1;
    }

    char charAt(int index) {
        byte[] units = pending == null ? value : units();
        if (index < 0 | index >= units.length >>> 1) {
            return original_charAt(index);
        }
        return Engine.getChar(units, Engine.ELEMENTS + 2 * index);
    }

    native char original_charAt(int index);

    /** One branch for all the characters. */
    @Override
    public boolean equals(Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof String text)) {
            return false;
        }
        byte[] first = units();
        byte[] second = own(text).units();
        if (first.length != second.length) {
            return false;
        }
        boolean isSame = true;
        for (int at = Engine.ELEMENTS, end = at + first.length; at < end; at += 2) {
            isSame &= Engine.getChar(first, at) == Engine.getChar(second, at);
            if (!Engine.isSymbolic(isSame ? 1 : 0) && !isSame) {
                return false;
            }
        }
        return isSame;
    }

    /** Keeping a symbolic hash would fork on whether it is zero. */
    @Override
    public int hashCode() {
        if (hash != 0) {
            return hash;
        }
        byte[] units = units();
        int sum = 0;
        for (int at = Engine.ELEMENTS, end = at + units.length; at < end; at += 2) {
            sum = 31 * sum + Engine.getChar(units, at);
        }
        if (!Engine.isSymbolic(sum)) {
            hash = sum;
        }
        return sum;
    }

    String intern() {
        hasInterned = true;
        units();
        int own = chain();
        java_lang_String known = findIn(SYMBOLIC_CHAIN);
        for (int chain = own % SYMBOLIC_CHAIN; known == null && chain < Math.min(own + 1, SYMBOLIC_CHAIN); chain++) {
            known = findIn(chain);
        }
        return known == null ? keep() : (String) (Object) known;
    }

    private java_lang_String findIn(int chain) {
        java_lang_String known = (java_lang_String) chains()[chain];
        while (known != null && (known.value.length != value.length || !equals(known))) {
            known = known.nextInterned;
        }
        return known;
    }

    private String keep() {
        int chain = chain();
        nextInterned = (java_lang_String) chains()[chain];
        interned[chain] = this;
        return (String) (Object) this;
    }

    private static Object[] chains() {
        return interned == null ? interned = new Object[SYMBOLIC_CHAIN + 1] : interned;
    }

    /** By its length and its last character, since each literal pays for this. */
    private int chain() {
        int bytes = value.length;
        int key = bytes == 0 ? 0 : 19 * bytes + Engine.getChar(value, Engine.ELEMENTS + bytes - 2);
        return Engine.isSymbolic(key) ? SYMBOLIC_CHAIN : key % SYMBOLIC_CHAIN;
    }
}
