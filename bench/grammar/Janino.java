import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles Java to classes in memory, which are neither defined nor run. */
public final class Janino {
    private Janino() {}

    public static void main(String[] arguments) throws IOException {
        // These initialise classes once, and not for each text. Every mode soon tries both texts anyway.
        accepts("");
        accepts("a");
        Charset charset = StandardCharsets.ISO_8859_1;
        System.exit(accepts(new String(System.in.readAllBytes(), charset)) ? 0 : 1);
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
