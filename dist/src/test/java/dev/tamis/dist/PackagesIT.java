package dev.tamis.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The archive works far from the checkout, and the example, built against the installed jars, runs. */
@Timeout(180)
class PackagesIT {
    private static final String VERSION = System.getProperty("tamis.version");
    private static final Path TARGET = Path.of("target").toAbsolutePath();

    /** What a runtime has, without the compiler and the other tools. */
    private static final String RUNTIME_MODULES = "java.se,jdk.unsupported,jdk.charsets,jdk.management,jdk.net";

    @TempDir
    static Path elsewhere;

    private static Path launcher;

    @BeforeAll
    static void unpack() throws Exception {
        Path folder = Files.createDirectory(elsewhere.resolve("my programs"));
        String archive = TARGET.resolve("tamis-" + VERSION + ".tar.gz").toString();
        output(new ProcessBuilder("tar", "-xzf", archive, "-C", folder.toString()));
        launcher = Files.createSymbolicLink(
                elsewhere.resolve("tamis"), elsewhere.relativize(folder.resolve("tamis-" + VERSION + "/bin/tamis")));
    }

    @Test
    void theCommandRunsThroughALinkOnARuntimeAlone() throws Exception {
        Files.writeString(elsewhere.resolve("book.xml"), "<book><title>Marées</title></book>");

        assertThat(output(tamis("match", "--xquery", "upper-case(//title)", "book.xml")))
                .contains("[\"MARÉES\"]");
        assertThat(output(tamis("--version"))).contains(VERSION);
    }

    @ParameterizedTest
    @EnumSource
    void theExampleMatchesByItself(Application application) throws Exception {
        assertThat(output(application.example("Embedded")).lines()).containsExactly("[cheap]", "[long]");
    }

    @ParameterizedTest
    @EnumSource
    void theEngineUsesItsOwnLibrariesAndLeavesTheApplicationsAlone(Application application) throws Exception {
        assertThat(output(application.guest("")).lines())
                .containsExactly(
                        "words: true",
                        "pattern: true",
                        "path: true",
                        "one node: true",
                        "regex: true",
                        "query: true",
                        application.hasOlderLibraries() ? "net.sf.saxon" : "java.xml",
                        "java.xml");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASS_PATH_BESIDE_OLDER_LIBRARIES", "MODULE_PATH"})
    void withoutSaxonWhatNeedsItIsRefusedInWords(Application application) throws Exception {
        List<String> lines = output(application.guest("-no-saxon")).lines().toList();

        assertThat(lines).startsWith("words: true", "pattern: true", "path: true");
        assertThat(lines.subList(3, 6)).allMatch(line -> line.contains("needs Saxon, which is left out"));
    }

    @Test
    void theEngineKeepsToItsOwnNamesAndExportsOnePackage() throws Exception {
        Path jar = Application.engine("");
        ModuleDescriptor module =
                ModuleFinder.of(jar).find("dev.tamis").orElseThrow().descriptor();

        assertThat(module.exports())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactly("dev.tamis");
        assertThat(module.packages()).allMatch(name -> name.startsWith("dev.tamis"));
        assertThat(entries(jar.toString()))
                .contains("META-INF/THIRD-PARTY.txt", "META-INF/NOTICE.txt")
                .noneMatch(name -> name.startsWith("META-INF/services"));
    }

    @Test
    void theExampleUsesTheArchivesBroker() throws Exception {
        Process broker = tamis("serve", "--port", "0").start();
        try {
            String url = broker.inputReader().readLine().replace("listening on ", "");
            String token = Files.readString(elsewhere.resolve("tamis-data/admin.token"));
            for (Application application : Application.values()) {
                ProcessBuilder example = application.example("Remote");
                example.environment().put("TAMIS_URL", url);
                example.environment().put("TAMIS_TOKEN", token.strip());

                assertThat(output(example).lines()).containsExactly("{\"title\":\"Tide tables\",\"price\":12.50}");
            }

            broker.destroy();
            assertThat(broker.waitFor()).isZero();
        } finally {
            broker.destroyForcibly().waitFor(30, TimeUnit.SECONDS);
        }
    }

    @ParameterizedTest
    @CsvSource({"engine/target/tamis-core, dev/tamis/Matcher", "client/target/tamis-client, dev/tamis/client/Client"})
    void theLibrariesComeWithSourcesAndWithJavadocOfTheirPublicPackage(String jar, String type) throws Exception {
        String stem = "../%s-%s".formatted(jar, VERSION);

        assertThat(entries(stem + "-sources.jar")).contains(type + ".java");
        assertThat(entries(stem + "-javadoc.jar"))
                .anyMatch(name -> name.endsWith(type + ".html"))
                .noneMatch(name -> name.contains("dev/tamis/engine/"));
    }

    private static ProcessBuilder tamis(String... arguments) {
        var builder = new ProcessBuilder(launcher.toString()).directory(elsewhere.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        builder.environment().put("HOME", elsewhere.toString());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 --limit-modules " + RUNTIME_MODULES);
        return builder.redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    private static String output(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("the status of %s", builder.command()).isZero();
        return output;
    }

    private static List<String> entries(String jar) throws IOException {
        try (var file = new JarFile(jar)) {
            return file.stream().map(JarEntry::getName).toList();
        }
    }
}
