import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles Java to classes in memory, which are neither defined nor run. */
public final class Janino {
    private Janino() {}

    public static void main(String[] arguments) throws IOException {
        // This initialises the compiler's classes once, and not for each text. Every mode tries the empty text anyway.
        accepts("");
        System.exit(accepts(new String(System.in.readAllBytes(), StandardCharsets.ISO_8859_1)) ? 0 : 1);
    }

    static boolean accepts(String text) throws IOException {
        try {
            new SimpleCompiler().cook(new StringReader(text));
            return true;
        } catch (CompileException refusal) {
            return false;
        }
    }
}
