package dev.tamis.cli;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.client.Claim;
import dev.tamis.client.Group;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code publish}, {@code subscribe}, {@code tail} and {@code load}, against one broker. */
@Timeout(120)
class RemoteCommandsTest {
    private static Hosted hosted;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path data) {
        hosted = new Hosted(data);
    }

    @AfterAll
    static void stop() {
        hosted.close();
    }

    @Test
    void badMessagesAreNamedByTheirPlaceAndTheOthersPublishedInOrder() {
        run("", "subscribe", "--as", "mixed", "--filter", "EXISTS mixed");

        Run published =
                run("{\"mixed\":1}\n{\"mixed\":2}\n  {\"mixed\":tru}\n{\"mixed\":4}\n7\n{\"mixed\":6}\n", "publish");

        assertThat(published.status()).isEqualTo(1);
        assertThat(published.out().lines().map(line -> line.replaceAll(".*\"n\":(\\d+).*", "$1")))
                .containsExactly("1", "2", "4", "6");
        assertThat(published.err()).contains("-:3:1", "-:5:1: ", "Published 4 messages, with 4 matches; 2 faults.");
        assertThat(tail("mixed")).isEqualTo("{\"mixed\":1}\n{\"mixed\":2}\n{\"mixed\":4}\n{\"mixed\":6}\n");
    }

    @Test
    void filesOfAnyKindArePublishedWithTheirLabels() throws IOException {
        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.gz")))) {
            zipped.write("[{\"k\":\"é\"},\r\n{\"k\":2}]".getBytes(UTF_16));
        }
        Files.writeString(folder.resolve("b.xml"), "<r><k>3</k></r>");
        Files.writeString(folder.resolve("c.json"), "{\"k\":4}");
        run("", "subscribe", "k", "--as", "files", "--topic", "t", "--filter", "header('h') = 'ü'");

        Run published = run("", "publish", "-q", "--topic", "t", "--header", "h=ü", folder.toString());

        assertThat(published).isEqualTo(new Run(0, "", ""));
        assertThat(tail("files")).isEqualTo("{\"k\":\"é\"}\n{\"k\":2}\n<r><k>3</k></r>\n{\"k\":4}\n");
    }

    @Test
    void tailAcknowledgesOnlyWhenAskedAndOnlyWhatItPrinted() {
        run("", "publish", "--each", "//i", "-m", "<r><i>1</i><i>2</i><i>3</i></r>");
        run("", "subscribe", "--as", "acks", "--xpath", "/i", "--since", "1h");

        assertThat(run("", "tail", "--as", "acks", "-n", "1").out()).contains("\"subscriptions\":[\"/i\"]", "<i>1</i>");
        assertThat(run("", "tail", "--as", "acks", "-n", "2", "--ack").out()).hasLineCount(2);
        assertThat(tail("acks")).isEqualTo("<i>3</i>\n");
        assertThat(run("", "subscribe", "--as", "acks", "--remove", "/i").status())
                .isZero();
        assertThat(run("", "subscribe", "--as", "acks", "--remove", "/i").status())
                .isEqualTo(1);
    }

    @Test
    void aContextHoldsForAReplayAndCanBeChangedAlone() {
        run("{\"zip\":\"01\",\"size\":1}{\"zip\":\"02\",\"size\":20}{\"zip\":\"1\",\"size\":1}", "publish");
        String[] context = {"--as=mover", "--context=zips=01", "--context=zips=02", "--context=most=9"};
        run("", concat(context, "subscribe", "--filter=zip IN $zips AND size < $most", "--since=1h"));

        run("", "subscribe", "--as=mover", "--context=most=30");
        run("{\"zip\":\"02\",\"size\":21}", "publish");

        assertThat(tail("mover")).isEqualTo("{\"zip\":\"01\",\"size\":1}\n{\"zip\":\"02\",\"size\":21}\n");
    }

    @Test
    void parametersStayValuesAndMakeSubscriptionsOfTheirOwn() {
        run("{\"wish\":\"a\",\"cost\":1}", "publish");
        String[] wish = {"subscribe", "--as=wisher", "--filter=wish = $w AND cost < $most", "--since=1h"};
        run("", concat(new String[] {"--param=w=a", "--param=w=b", "--param=most=5", "--context=w=c"}, wish));
        run("", concat(new String[] {"--param=w=' OR TRUE", "--param=most=\"10\""}, wish));
        run("{\"wish\":\"c\",\"cost\":1} {\"wish\":\"b\",\"cost\":7} {\"wish\":\"' OR TRUE\",\"cost\":9}", "publish");

        assertThat(tail("wisher")).isEqualTo("{\"wish\":\"a\",\"cost\":1}\n{\"wish\":\"' OR TRUE\",\"cost\":9}\n");
    }

    @Test
    void mistakesAreExplained() {
        assertThat(run("", "subscribe", "--filter", "price <")).satisfies(run -> {
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains("column 8");
        });
        assertThat(run("", "tail", "--as", "nobody").err())
                .contains("tamis subscribe --url " + hosted.url() + " --as nobody");
        assertThat(run("", "publish", "-m", "").status()).isEqualTo(2);
        assertThat(run("", "subscribe", "--filter=TRUE", "--expires=1999-01-01").err())
                .contains("has passed");
        assertThat(run("", "publish", "{\"a\":1}").err()).contains("put -m before it");
        assertThat(Run.of("", "publish", "--data", folder.toString(), "-m", "{}")
                        .err())
                .contains("no broker is running on " + folder);
        assertThat(Run.of("{}{}", "load", "-", "--url", hosted.url(), "--token", "wrong")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void aSettingThatWouldBeIgnoredIsRefused() {
        Run imported = run(
                "{\"id\":\"a\",\"subscriber\":\"none\",\"filter\":\"FALSE\"}", "subscribe", "-s", "-", "--expires=1h");

        assertThat(imported.status()).isEqualTo(2);
        assertThat(imported.err()).contains("need a condition");
        assertThat(run("", "tail", "--as=none", "--no-follow").err()).contains("no subscriber 'none'");
        assertThat(run("", "subscribe", "--context=a=1", "--since=1h").status()).isEqualTo(2);
    }

    @Test
    void theHintToWatchLeadsToTheSameBrokerAndSubscriber() {
        assertThat(run("", "subscribe", "--as=o'hara", "--filter=FALSE").err())
                .endsWith("tamis tail --url " + hosted.url() + " --as 'o'\\''hara'\n");
    }

    @Test
    void aSubscriberWhoForgetsItsNameIsToldWhereItGoes() {
        String token = hosted.broker
                .subscribers()
                .put(ADMINISTRATOR, "own", UnaryOperator.identity(), UnaryOperator.identity())
                .join()
                .token();

        assertThat(Run.of("", "tail", "--url", hosted.url(), "--token", token).err())
                .contains("subscriber 'own'", "--as");
    }

    @Test
    void loadReportsNoMoreThanTheRateThatWasSet() {
        assertThat(run("{}", "load", "-", "--rate=0.001").out()).contains("\"messages\":1,", "\"rate\":0.00,");
    }

    @Test
    void loadReplaysAFileOnceAndCountsWhatIsRefused() {
        run("{\"id\":\"a\",\"subscriber\":\"loaded\",\"filter\":\"EXISTS load\"}", "subscribe", "-s", "-");

        Run load = run("{\"load\":1}\n".repeat(24) + "{\"load\":x}", "load", "-", "--rate", "200", "--batch", "4");

        assertThat(load.out())
                .startsWith("{\"messages\":24,\"failed\":1,\"matches\":24,")
                .contains("\"p99\":");
        assertThat(load.status()).isEqualTo(1);
        assertThat(tail("loaded")).hasLineCount(24);
    }

    @Test
    void loadGeneratesAWorkloadAndKeepsToItsRate(@TempDir Path data) {
        try (Hosted own = new Hosted(data)) {
            String call = "load --workload ticker --subscribe 300 --rate 20 --duration 1s --token " + Hosted.TOKEN;
            Run load = Run.of("", (call + " --url " + own.url()).split(" "));

            assertThat(load.err()).contains("Registered 300 subscriptions.");
            assertThat(load.out()).containsPattern("\"messages\":([1-9]|1\\d|20),\"failed\":0");
        }
    }

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        Path script = Files.writeString(
                folder.resolve("completion"), Run.of("", "completion").out());
        String trial = """
                source "$0"
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_tamis; echo "${COMPREPLY[@]}"; }
                try tamis subs; try tamis tail --no-f; try tamis load --workload tic
                """;
        Process bash = new ProcessBuilder("bash", "-c", trial, script.toString()).start();

        assertThat(bash.inputReader().lines()).containsExactly("subscribe", "--no-follow", "ticker");
    }

    @Test
    void aGroupsJobsAreSharedByTailAndTheClient() {
        hosted.client().request("PUT", "/v1/groups/crew", "{\"subscribers\":\"crew-*\"}");
        run("", "subscribe", "all", "--as", "crew-1", "--filter", "job > 0");
        run("", "subscribe", "cut", "--as", "crew-2", "--filter", "job = 2", "--select", "job");
        run("{\"job\":1}{\"job\":2}{\"job\":3}", "publish");
        Group crew = hosted.client().group("crew");

        assertThat(run("", "tail", "--group", "crew", "-n", "1", "--ack").out())
                .hasLineCount(1)
                .contains("{\"job\":1}", "crew-1");
        List<Claim> first = crew.claim(1, Duration.ofSeconds(20));
        assertThat(first.get(0).matches())
                .containsExactlyInAnyOrder(
                        new Claim.Match("crew-1", List.of("all"), Map.of()),
                        new Claim.Match("crew-2", List.of("cut"), Map.of("cut", "{\"job\":2}")));
        assertThat(crew.extend(first)).isEmpty();
        assertThat(crew.release(first, Duration.ZERO)).isEmpty();
        List<Claim> second = crew.claim(1, Duration.ofSeconds(20));
        assertThat(second.get(0).attempt()).isEqualTo(2);
        assertThat(crew.extend(first)).isEqualTo(first);
        assertThat(crew.acknowledge(second)).isEmpty();
        assertThat(run("", "tail", "--group", "crew", "--ack", "--no-follow", "--print-messages")
                        .out())
                .isEqualTo("{\"job\":3}\n");
        assertThat(run("", "tail", "--group", "crew", "--after", "1").status()).isEqualTo(2);
    }

    private static String tail(String subscriber) {
        return run("", "tail", "--as", subscriber, "--no-follow", "--print-messages")
                .out();
    }

    private static Run run(String input, String... arguments) {
        return Run.of(input, concat(new String[] {"--url", hosted.url(), "--token", Hosted.TOKEN}, arguments));
    }

    private static String[] concat(String[] last, String... first) {
        return Stream.concat(Stream.of(first), Stream.of(last)).toArray(String[]::new);
    }
}
