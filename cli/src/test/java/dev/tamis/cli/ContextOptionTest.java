package dev.tamis.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContextOptionTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sh\n(.*?)```");
    private static final Pattern FILE = Pattern.compile("(?s)cat > (\\S+) <<'END'\n(.*?)END\n");
    private static final Pattern COMMAND = Pattern.compile("(?m)^tamis (.*)\n((?:# .*\n)+)");
    private static final Pattern MATCHES = Pattern.compile("(?<=\"matches\":\\[)[^]]*");

    @TempDir
    Path folder;

    @Test
    void theManualsExamplesPrintWhatItSays() throws IOException {
        List<String> examples = EXAMPLE.matcher(Files.readString(Path.of("../docs/context.md")))
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(examples).hasSize(5);
        for (String example : examples) {
            for (MatchResult file : FILE.matcher(example).results().toList()) {
                Files.writeString(folder.resolve(file.group(1)), file.group(2));
            }
            MatchResult command = COMMAND.matcher(example).results().findFirst().orElseThrow();

            Run run = Run.of(
                    "",
                    Stream.of(command.group(1).split(" "))
                            .map(word ->
                                    word.contains(".") ? folder.resolve(word).toString() : word)
                            .toArray(String[]::new));

            assertThat(run.err()).isEmpty();
            assertThat(inOrder(run.out().replace(folder + "/", "")))
                    .isEqualTo(command.group(2).replace("# ", ""));
        }
    }

    @Test
    void aFileInAnotherEncodingGivesTheSame() throws IOException {
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
            Path file = Files.writeString(
                    folder.resolve("c.json"), "\uFEFF{\"default\":\r\n{\"v\": \"é\"}}\r\n", Charset.forName(charset));

            assertThat(Run.of("{\"x\":\"é\"}", "match", "--filter", "x = $v", "--context", file.toString())
                            .out())
                    .contains("x = $v");
        }
    }

    @Test
    void aFileWithoutSubscribersIsRefusedWithAnExample() throws IOException {
        Path file = Files.writeString(folder.resolve("c.json"), "{\"limit\": 100}");

        Run run = Run.of("{}", "match", "--filter", "x < $limit", "--context", file.toString());

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("c.json:1:11: ", "{\"default\": {\"limit\": 100}}");
    }

    @Test
    void aSubscriberWithoutContextGetsARemark() {
        Run run = Run.of("{\"x\":1}", "match", "--filter", "x < $limit");

        assertThat(run.status()).isZero();
        assertThat(run.err()).contains("nothing in --context: 1");
    }

    @Test
    void explainShowsWhatTheVariablesHeld() throws IOException {
        String file = Files.writeString(folder.resolve("c.json"), "{\"default\": {\"limit\": 100}}")
                .toString();

        assertThat(Run.of("{\"x\":101}", "explain", "--filter", "x < $limit OR x < $limt", "--context", file)
                        .out())
                .contains("$limit is 100", "$limt is not set", "$limt has no value");
        assertThat(Run.of("<x>101</x>", "explain", "--xpath", "/x < $limit", "--context", file)
                        .out())
                .contains("$limit is 100", "101");
        assertThat(Run.of("{}", "explain", "--filter", "x = $limit", "--context", file)
                        .out())
                .contains("Indexed on: x = 100.");
    }

    @Test
    void aVariableNamesTheNodesOfAHierarchy() throws IOException {
        Path schema = Files.writeString(folder.resolve("s.xml"), """
                <schema><domain name="kinds" type="hierarchical"><node name="Art"><node name="Prints"/></node><node name="Toys"/></domain>
                <attribute name="kind" domain="kinds"/><topic name="Lot"><mandatory attribute="kind"/></topic></schema>""");
        Path context = Files.writeString(folder.resolve("c.json"), "{\"default\": {\"v\": [\"Art\", \"Cars\"]}}");

        Run run = Run.of(
                "{\"kind\":\"Toys\"}{\"kind\":\"Prints\"}",
                "match",
                "--filter",
                "kind IS KIND OF $v",
                "--schema",
                schema.toString(),
                "--context",
                context.toString());

        assertThat(run.out().lines()).singleElement().asString().contains("\"n\":2");
    }

    private static String inOrder(String output) {
        return MATCHES.matcher(output)
                .replaceAll(ids -> Stream.of(ids.group().split(",")).sorted().collect(Collectors.joining(",")));
    }
}
