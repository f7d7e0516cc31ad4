import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import org.jacoco.agent.AgentJar;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICoverageNode;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** A command line for JaCoCo, which Debian's lacks. {@code bench/jacoco.py} runs it. */
public final class Coverage {
    private static final String USAGE = """
        usage: Coverage agent FILE                        writes the jar for -javaagent
               Coverage classes|methods EXEC CLASSES...   prints the lines that ran, all lines and a name for each, and then a total
        """;

    private Coverage() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 2 && arguments[0].equals("agent")) {
            try (InputStream agent = AgentJar.getResourceAsStream()) {
                Files.copy(agent, Path.of(arguments[1]), StandardCopyOption.REPLACE_EXISTING);
            }
        } else if (arguments.length > 2 && List.of("classes", "methods").contains(arguments[0])) {
            print(analyse(arguments[1], List.of(arguments).subList(2, arguments.length)), arguments[0].equals("methods"));
        } else {
            System.err.print(USAGE);
            System.exit(2);
        }
    }

    /** Each path is a class file, a jar or a folder. */
    private static CoverageBuilder analyse(String execution, List<String> paths) throws IOException {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(new File(execution));
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(loader.getExecutionDataStore(), coverage);
        for (String path : paths) {
            analyzer.analyzeAll(new File(path));
        }
        return coverage;
    }

    private static void print(CoverageBuilder coverage, boolean showsMethods) {
        for (IClassCoverage type : coverage.getClasses().stream().sorted(Comparator.comparing(IClassCoverage::getName)).toList()) {
            String name = type.getName().replace('/', '.');
            if (showsMethods) {
                for (IMethodCoverage method : type.getMethods()) {
                    print(method, name + "." + method.getName() + method.getDesc());
                }
            } else {
                print(type, name);
            }
        }
        // A line that two classes share counts once here.
        print(coverage.getBundle("total"), "total");
    }

    private static void print(ICoverageNode node, String name) {
        System.out.println(node.getLineCounter().getCoveredCount() + " " + node.getLineCounter().getTotalCount() + " " + name);
    }
}
