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
    private static final int CHAINS = 32;

    /** The literals that the path has used, and the strings that it has interned, in chains by their lengths. */
    private static java_lang_String[] interned;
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
        int bytes = units().length;
        for (java_lang_String known = chains()[chain()]; known != null; known = known.nextInterned) {
            if (known.value.length == bytes && equals(known)) {
                return (String) (Object) known;
            }
        }
        return keep();
    }

    private String keep() {
        nextInterned = chains()[chain()];
        interned[chain()] = this;
        return (String) (Object) this;
    }

    private static java_lang_String[] chains() {
        return interned == null ? interned = new java_lang_String[CHAINS] : interned;
    }

    private int chain() {
        return value.length >>> 1 & CHAINS - 1;
    }
}
