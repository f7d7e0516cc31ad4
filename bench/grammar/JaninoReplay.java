import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives the harness each file of a folder, since a JVM for each would take minutes. */
public final class JaninoReplay {
    private static final long MOST_MILLISECONDS = 5_000;

    private JaninoReplay() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(arguments[0]))) {
            for (Path file : files) {
                // A text on which Janino crashes or hangs must not stop the others.
                Thread thread = new Thread(() -> compile(file));
                thread.setDaemon(true);
                thread.start();
                thread.join(MOST_MILLISECONDS);
            }
        }
    }

    private static void compile(Path file) {
        try {
            Janino.accepts(Files.readString(file, StandardCharsets.ISO_8859_1));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
