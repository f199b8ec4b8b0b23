package dev.tamis.system.fronts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.cli.Tamis;
import dev.tamis.cli.shell.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's links, and the examples that no test of their own feature runs. */
@Timeout(600)
class ManualTest {
    private static final Path DOCS = Path.of("../docs");
    private static final Path README = DOCS.resolve("../README.md");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
    /** Lines that end in a backslash or a pipe go on. */
    private static final Pattern COMMAND = Pattern.compile("(?m)^(?:\\$ )?((?:.*[\\\\|]\n)*.+)");

    private static final Pattern OFFLINE = Pattern.compile("(?s)(echo|printf) .*\\./tamis .*");
    private static final Pattern REMOTE = Pattern.compile("\\./tamis (subscribe|publish|tail)(?!.*--data).*");
    /** A stream never ends, and a request without a token needs another kind of broker. */
    private static final Pattern REQUEST = Pattern.compile("(?s)\\w+=(?!.*tamis[ -]).*|curl (?!.* -N ).*-H \"\\$.*");

    @TempDir
    Path folder;

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : Stream.concat(Stream.of(README), pages().stream()).toList()) {
            for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
                    broken.add(page.getFileName() + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void someLinkLeadsToEveryPage() throws IOException {
        StringBuilder manual = new StringBuilder(prose(README).replace("](docs/", "]("));
        for (Path page : pages()) {
            manual.append(prose(page));
        }
        assertThat(pages()).allMatch(page -> manual.indexOf("](" + page.getFileName()) >= 0);
    }

    @ParameterizedTest
    @CsvSource({"cli.md, 1", "explain.md, 1", "streaming.md, 2"})
    void commandsPrintWhatThePageShows(String page, int count) throws Exception {
        List<String> commands = commands(page, OFFLINE);
        assertThat(commands).hasSize(count);
        try (Site site = new Site(folder)) {
            for (String command : commands) {
                assertThat(Files.readString(DOCS.resolve(page)))
                        .contains("\n" + tamis(site, command).strip() + "\n```");
            }
        }
    }

    @Test
    void commandsDoWhatTheTextSays() throws Exception {
        Files.writeString(
                folder.resolve("shop.xml"), Site.blocks("schema.md", "xml").get(0));
        try (Site site = new Site(folder)) {
            List<String> readme = commands("../README.md", OFFLINE);
            assertThat(tamis(site, readme.get(0))).contains("\"matches\":[\"price < 20\"]");
            assertThat(tamis(site, readme.get(1))).contains("NO MATCH", "Likely cause", "author");
            assertThat(tamis(site, commands("schema.md", OFFLINE).get(0))).contains("\"matches\":[\"shelf");
            String items = tamis(site, commands("xquery.md", OFFLINE).get(0)).replaceAll("(?s).*:(\\[.*])}}\n", "$1");
            assertThat(prose(DOCS.resolve("xquery.md"))).contains("`" + items + "`");
        }
    }

    @ParameterizedTest
    @CsvSource({"../README.md", "client.md"})
    void theFirstStepsEndInANotification(String page) throws Exception {
        try (Site site = new Site(folder)) {
            String printed = "";
            for (String command : commands(page, REMOTE)) {
                String ending = command.replace("tamis tail", "tamis tail --no-follow");
                printed = tamis(site, ending + " --url " + site.url("") + " --token " + Site.ADMIN);
            }
            assertThat(printed).contains("\"body\":{\"title\":\"Tide tables\",\"price\":12.50}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            broker.md     | "matches":1
            delivery.md   | "state":"active"
            explain.md    | price is 'n/a', which is not a number.
            groups.md     | "matches":[{"subscriber":"user-1","subscriptions":["cheap"]}]
            history.md    | "key":"tamis_
            http.md       | {"lat":48.8606,"lon":2.2945}
            publishers.md | "matches":0
            schema.md     | <topic name="Sale">
            tenants.md    | "subscriptions":5000
            """)
    void requestsSucceed(String page, String expected) throws Exception {
        Files.writeString(
                folder.resolve("shop.xml"), Site.blocks("schema.md", "xml").get(0));
        try (Site site = new Site(folder)) {
            site.call("PUT /v1/subscribers/ann/subscriptions/cheap", "{`filter`:`price < 20`}");
            site.call("POST /v1/messages", "{`price`:1}".repeat(7));
            String script =
                    String.join("\n", commands(page, REQUEST)).replace("tamis_…", site.make("publishers/shop", "{}"));

            assertThat(site.run("curl() { command curl --fail-with-body \"$@\"; }\n" + script))
                    .contains(expected);
        }
    }

    @Test
    void javaExamplesCompile() throws IOException {
        String library = "Matcher<String> matcher; Message message; java.util.concurrent.Executor executor;";
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        errors,
                        "-proc:none",
                        source("Readme", "../README.md", "dev.tamis", ""),
                        source("Library", "library.md", "dev.tamis", library),
                        source("Remote", "client.md", "dev.tamis.client", "String token;"));

        assertThat(status).as("%s", errors).isZero();
    }

    private String source(String name, String page, String api, String fields) throws IOException {
        List<String> examples = Site.blocks(page, "java");
        assertThat(examples).isNotEmpty();
        String members = examples.stream()
                .map(example -> "{ java.util.concurrent.Callable<?> example = () -> { if (true) {\n" + example
                        + "} return null; }; }")
                .collect(Collectors.joining("\n"));
        String text = "import %s.*; import java.net.URI; import java.time.*; import java.util.*; class %s { %s %s }"
                .formatted(api, name, fields, members);
        return Files.writeString(folder.resolve(name + ".java"), text).toString();
    }

    /** The shell works out the input and the arguments, and the command runs here, which spares it a JVM. */
    private String tamis(Site site, String command) throws IOException, InterruptedException {
        String echo = "tamis() { cat; printf '\\0%s' \"$@\"; }; exec </dev/null\n";
        String[] words = site.run(echo + command.replace("./tamis", "tamis")).split("\0");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        int status = Tamis.run(
                new Streams(
                        new ByteArrayInputStream(words[0].getBytes(UTF_8)), out, new PrintWriter(err), Optional::empty),
                Stream.of(words)
                        .skip(1)
                        .map(word ->
                                word.endsWith(".xml") ? folder.resolve(word).toString() : word)
                        .toArray(String[]::new));
        assertThat(status).as("%s: %s", command, err).isZero();
        return out.toString(UTF_8);
    }

    private static List<String> commands(String page, Pattern kind) throws IOException {
        return COMMAND.matcher(String.join("", Site.blocks(page, "(?:sh|console)")))
                .results()
                .map(command -> command.group(1))
                .filter(kind.asMatchPredicate())
                .toList();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(DOCS)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<String> anchors(Path page) throws IOException {
        return prose(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
