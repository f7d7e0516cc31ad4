import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;

/** Parses lists such as `[1, not [2]]`. Its argument says how the lexer gives a token's kind. */
public final class Lists {
    private enum Kind { END, NUMBER, NAME, NOT, OPEN, CLOSE, COMMA, PLUS, OTHER }

    private record Token(Kind kind, String text) {}

    /** All marks have one class, and the parser compares their texts. */
    private record Piece(int group, String text) {}

    private static final int END = 0;
    private static final int NUMBER = 1;
    private static final int NAME = 2;
    private static final int MARK = 3;

    private static final Reader INPUT = new BufferedReader(new InputStreamReader(System.in));
    private static int ahead = ' ';

    private Lists() {}

    private static Kind scan(StringBuilder text) throws IOException {
        while (ahead == ' ') {
            ahead = INPUT.read();
        }
        if (ahead < 0) {
            return Kind.END;
        }
        int first = ahead;
        do {
            text.append((char) ahead);
            ahead = INPUT.read();
        } while (Character.isDigit(first) ? Character.isDigit(ahead) : Character.isLetter(first) && Character.isLetter(ahead));
        if (Character.isLetter(first)) {
            return text.toString().equals("not") ? Kind.NOT : Kind.NAME;
        }
        return switch (first) {
            case '[' -> Kind.OPEN;
            case ']' -> Kind.CLOSE;
            case ',' -> Kind.COMMA;
            case '+' -> Kind.PLUS;
            default -> Character.isDigit(first) ? Kind.NUMBER : Kind.OTHER;
        };
    }

    private abstract static class Parser {
        abstract void next() throws IOException;

        abstract boolean has(Kind kind, String text);

        final boolean takes(Kind kind, String text) throws IOException {
            boolean isThere = has(kind, text);
            if (isThere) {
                next();
            }
            return isThere;
        }

        final boolean item(int depth) throws IOException {
            if (takes(Kind.NOT, "not")) {
                assert depth < 3 : "a deep negation";
                return item(depth);
            }
            if (!takes(Kind.OPEN, "[")) {
                return takes(Kind.NUMBER, "");
            }
            do {
                if (!item(depth + 1)) {
                    return false;
                }
            } while (takes(Kind.COMMA, ","));
            return takes(Kind.CLOSE, "]");
        }
    }

    private static final class ByResult extends Parser {
        private int current;

        int lex() throws IOException {
            return scan(new StringBuilder()).ordinal();
        }

        @Override
        void next() throws IOException {
            current = lex();
        }

        @Override
        boolean has(Kind kind, String text) {
            return current == kind.ordinal();
        }
    }

    private static final class ByStatic extends Parser {
        private static int current;

        @Override
        void next() throws IOException {
            current = scan(new StringBuilder()).ordinal();
        }

        @Override
        boolean has(Kind kind, String text) {
            return current == kind.ordinal();
        }
    }

    private static final class ByEnum extends Parser {
        private Token current;

        @Override
        void next() throws IOException {
            StringBuilder text = new StringBuilder();
            current = new Token(scan(text), text.toString());
        }

        @Override
        boolean has(Kind kind, String text) {
            return switch (current.kind) {
                case NOT -> text.equals("not");
                default -> current.kind == kind;
            };
        }
    }

    private static final class ByText extends Parser {
        private Piece current;

        Piece lex() throws IOException {
            StringBuilder text = new StringBuilder();
            int group = switch (scan(text)) {
                case END -> END;
                case NUMBER -> NUMBER;
                case NAME -> NAME;
                default -> MARK;
            };
            return new Piece(group, text.toString());
        }

        @Override
        void next() throws IOException {
            current = lex();
        }

        @Override
        boolean has(Kind kind, String text) {
            return text.isEmpty() ? current.group == (kind == Kind.END ? END : NUMBER) : current.text.equals(text);
        }
    }

    public static void main(String[] arguments) throws IOException {
        Parser parser = switch (arguments[0]) {
            case "result" -> new ByResult();
            case "static" -> new ByStatic();
            case "enum" -> new ByEnum();
            default -> new ByText();
        };
        parser.next();
        System.exit(parser.item(0) && parser.has(Kind.END, "") ? 0 : 1);
    }
}
