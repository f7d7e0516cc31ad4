package everypath.runtime;

import everypath.models.java_lang_String;

/** Strings, to and from the forms that the machine has. */
public final class Texts {
    private Texts() {}

    /** The constants hold a text as a count and its characters. */
    public static String constant(int offset) {
        byte[] units = new byte[2 * Classes.constant(offset)];
        Engine.move(Engine.at(Engine.constants(), offset + 4), Engine.at(units, Engine.ELEMENTS), units.length);
        return java_lang_String.ofUnits(units);
    }

    /** For a caller in C. */
    static char[] charactersOf(CharSequence text) {
        return text.toString().toCharArray();
    }

    /** The address of the text as UTF-8, with a zero after it. */
    public static Object forBuiltin(String text) {
        byte[] bytes = new byte[3 * text.length() + 1];
        encode(text, bytes);
        return Engine.at(bytes, Engine.ELEMENTS);
    }

    /** Returns the number of bytes. Half of a surrogate pair becomes a question mark, as on the JVM. */
    static int encode(String text, byte[] bytes) {
        int end = 0;
        for (int index = 0, length = text.length(); index < length; index++) {
            int point = java_lang_String.unit(text, index);
            if (point >= 0x80 && point >> 11 == 0x1b) {
                int low = point < 0xdc00 && index + 1 < length ? java_lang_String.unit(text, index + 1) : 0;
                if (low >> 10 == 0x37) {
                    point = 0x10000 + ((point & 0x3ff) << 10 | low & 0x3ff);
                    index++;
                } else {
                    point = '?';
                }
            }
            if (point < 0x80) {
                bytes[end++] = (byte) point;
                continue;
            }
            int more = 1;
            while (point >> 6 + 5 * more != 0) {
                more++;
            }
            bytes[end++] = (byte) (0xff80 >> more | point >> 6 * more);
            while (more-- > 0) {
                bytes[end++] = (byte) (0x80 | point >> 6 * more & 0x3f);
            }
        }
        return end;
    }

    /** Takes the address of bytes that end in a zero. */
    static String ofUtf8(Object bytes) {
        StringBuilder text = new StringBuilder();
        for (long at = 0; Engine.getByte(bytes, at) != 0; ) {
            int first = Engine.getByte(bytes, at++);
            int more = first >= 0 ? 0 : Engine.leadingZeros(~first) - 25;
            int point = first >= 0 ? first : first & 0x3f >> more;
            for (int done = 0; done < more && Engine.getByte(bytes, at) < -64; done++) {
                point = point << 6 | Engine.getByte(bytes, at++) & 0x3f;
            }
            if (point > 0xffff) {
                text.append((char) (0xd7c0 + (point >> 10)));
                point = 0xdc00 | point & 0x3ff;
            }
            text.append((char) point);
        }
        return text.toString();
    }
}
