package everypath.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** Not for programs to call. A generated harness prints these lines, which a replay compares and `export` turns into assertions. */
public final class Results {
    private Results() {}

    /** Takes the start of its declaration, such as {@code int count}. */
    public static void argument(String declaration, Object value) {
        print(false, declaration, " = ", value);
    }

    public static void returns(Object value) {
        print(true, "returns", " ", value);
    }

    public static void leaves(String name, Object array) {
        print(true, "leaves " + name, " = ", array);
    }

    /** Whether it is null, or an array with a null in it. */
    public static boolean hasNull(Object value) {
        if (value instanceof Object[] array) {
            for (Object element : array) {
                if (hasNull(element)) {
                    return true;
                }
            }
        }
        return value == null;
    }

    public static void threw(Throwable thrown) {
        print(true, "throws", " ", thrown.getClass().getName());
    }

    private static void print(boolean isOutput, String start, String link, Object value) {
        (isOutput ? System.out : System.err).print(line(start, link, value));
    }

    private static String line(String start, String link, Object value) {
        String literal = literal(value);
        return "=> " + start + link + (literal != null ? literal : hasPlainText(value) ? "the text " + literal(value.toString()) : "an object") + "\n";
    }

    /** Whether its text is the same in every run. */
    private static boolean hasPlainText(Object value) {
        if (value instanceof Optional<?> optional) {
            return hasPlainText(optional.orElse(null));
        }
        if (value instanceof List<?> list) {
            boolean all = true;
            for (Object element : list) {
                all &= hasPlainText(element);
            }
            return all;
        }
        return value instanceof StringBuilder || value instanceof BigInteger || value instanceof BigDecimal
                || value == null || !value.getClass().isArray() && literal(value) != null;
    }

    /** An expression of the value's own type, or null if there is none. */
    private static String literal(Object value) {
        if (value == null || value instanceof Boolean || value instanceof Integer) {
            return String.valueOf(value);
        } else if (value instanceof Long) {
            return value + "L";
        } else if (value instanceof Byte) {
            return "(byte) " + value;
        } else if (value instanceof Short) {
            return "(short) " + value;
        } else if (value instanceof Float number) {
            return Float.isFinite(number) ? number + "f" : "Float." + nameOf(number);
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? number.toString() : "Double." + nameOf(number);
        } else if (value instanceof Character) {
            return quoted(value.toString(), '\'');
        } else if (value instanceof String text) {
            return quoted(text, '"');
        } else if (value instanceof Enum<?> constant) {
            return constant.getDeclaringClass().getCanonicalName() + "." + constant.name();
        }
        return value.getClass().isArray() ? ofArray(value) : null;
    }

    private static String nameOf(double special) {
        return special > 0 ? "POSITIVE_INFINITY" : special < 0 ? "NEGATIVE_INFINITY" : "NaN";
    }

    private static String ofArray(Object array) {
        StringBuilder text = new StringBuilder("new ").append(array.getClass().getCanonicalName().replace("java.lang.", "")).append(" {");
        for (int index = 0; index < java.lang.reflect.Array.getLength(array); index++) {
            Object element = java.lang.reflect.Array.get(array, index);
            String literal = array instanceof byte[] || array instanceof short[] ? element.toString() : literal(element);
            if (literal == null) {
                return null;
            }
            text.append(index == 0 ? "" : ", ").append(literal);
        }
        return text.append('}').toString();
    }

    private static String quoted(String value, char quote) {
        StringBuilder text = new StringBuilder().append(quote);
        for (char unit : value.toCharArray()) {
            if (unit == quote || unit == '\\') {
                text.append('\\').append(unit);
            } else if (unit == '\n' || unit == '\r') {
                text.append(unit == '\n' ? "\\n" : "\\r");
            } else if (unit < ' ' || unit > '~') {
                text.append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
            } else {
                text.append(unit);
            }
        }
        return text.append(quote).toString();
    }
}
