package dev.tamis.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ApplyCommandTest {
    private static Hosted hosted;

    @BeforeAll
    static void start(@TempDir Path data) {
        hosted = new Hosted(data);
    }

    @AfterAll
    static void stop() {
        hosted.close();
    }

    @BeforeEach
    void empty() {
        assertThat(apply("{`subscribers`:{},`groups`:{}}", "--prune").status()).isZero();
    }

    @Test
    void theManualsFileIsAppliedOnce() throws IOException {
        String file = Files.readString(Path.of("../docs/apply.md"))
                .split("```json")[1]
                .split("```")[0];

        Run dry = apply(file, "--dry-run");
        assertThat(get("subscribers")).doesNotContain("billing");
        Run first = apply(file);

        assertThat(dry.out()).hasLineCount(5).isEqualTo(first.out().replaceAll(",\"(token|secret)\":\"[^\"]+\"", ""));
        assertThat(first.out())
                .contains("\"group\":\"push\",\"token\":\"", "\"delivery\":\"chat\",\"secret\":\"whsec_");
        assertThat(get("subscribers/billing/subscriptions/large")).contains("sum > 1000", "chat");
        assertThat(apply(file, "--prune")).isEqualTo(new Run(0, "", "Made 0 changes.\n"));
    }

    @Test
    void whatIsLeftOutGoesBackToItsDefault() {
        String full = """
                {`subscribers`:{`a b`:{`scope`:`n > 0`,`quotas`:{`streams`:2,`subscriptions`:9},
                  `email`:`a@example.org`,`digest`:{`at`:`08:00`},
                  `deliveries`:{`d`:{`url`:`https://u:p@example.org/`,`headers`:{`X-Path`:`${PATH}`},`batch`:5,`concurrency`:1}},
                  `subscriptions`:{`s`:{`pattern`:{ `n`: [1.50] },`topics`:[`b`,`a`],`expires`:`2999-01-01`},
                                   `over`:{`filter`:`TRUE`,`expires`:`2001-01-01`}}}}}""";
        assertThat(apply(full).out()).hasLineCount(3);
        assertThat(apply(full)).isEqualTo(new Run(0, "", "Made 0 changes.\n"));

        String less = """
                {`subscribers`:{`a b`:{`quotas`:{`streams`:2},`deliveries`:{`d`:{`url`:`https://example.org/`}},
                  `subscriptions`:{`s`:{`pattern`:{`n`:[1.50]}}}}}}""";
        assertThat(apply(less).out().replace('"', '`')).isEqualTo("""
                {`action`:`update`,`subscriber`:`a b`,`keys`:[`scope`,`quotas`]}
                {`action`:`update`,`subscriber`:`a b`,`delivery`:`d`,`keys`:[`headers`,`batch`]}
                {`action`:`update`,`subscriber`:`a b`,`subscription`:`s`,`keys`:[`topics`,`expires`]}
                """);
        assertThat(apply(less).out()).isEmpty();
        assertThat(get("subscribers/a%20b")).contains("\"scope\":null", "\"quotas\":{\"streams\":2}", "a@example.org");
    }

    @Test
    void prunesOnlyWhenAskedAndOnlyTheListsThatTheFileHas() {
        apply("""
                {`groups`:{`g`:{`subscribers`:`*`}},`subscribers`:{`gone`:{},`own`:{`subscriptions`:{`s`:{`filter`:`TRUE`}}},
                 `ann`:{`deliveries`:{`d`:{`url`:`https://example.org/`}},`subscriptions`:{`s`:{`filter`:`TRUE`,`delivery`:`d`}}}}}""");
        String file = "{`subscribers`:{`own`:{},`ann`:{`deliveries`:{},`subscriptions`:{}}}}";

        assertThat(apply(file).out()).isEmpty();
        String foreseen = apply(file, "--prune", "--dry-run").out();
        assertThat(apply(file, "--prune").out()).isEqualTo(foreseen).isEqualTo("""
                {"action":"delete","subscriber":"ann","subscription":"s"}
                {"action":"delete","subscriber":"ann","delivery":"d"}
                {"action":"delete","subscriber":"gone"}
                """);
        assertThat(get("groups/g") + get("subscribers/own/subscriptions/s")).contains("\"*\"", "TRUE");
    }

    @Test
    void aFileWithFaultsChangesNothing() {
        Run run = apply("""
                {`subscribers`:{`good`:{},
                  `a`:{`subscriptions`:{`s`:{`filter`:`n >`},
                                        `t`:{`filter`:`TRUE`,`delivery`:`chat`}}},
                  `b`:{`deliveries`:{`d`:{`uri`:`x`},
                                     `e`:{`url`:`${TAMIS_NO_SUCH_VARIABLE}`}}}}}""");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains(
                        "-:2:29: subscription 'a/s': invalid filter at column 4",
                        "-:3:29: subscription 'a/t': its subscriber has no delivery 'chat'",
                        "-:4:33: unknown key 'uri'",
                        "-:5:33: the environment variable TAMIS_NO_SUCH_VARIABLE is not set");
        assertThat(get("subscribers")).doesNotContain("good");
        assertThat(apply("", "--prune").err()).contains("-:1:1: expected one JSON object");
        assertThat(apply("{`groups`:{},\n`groups`:{}}").err()).contains("-:2:", "groups");
    }

    @Test
    void aRefusalStopsItBeforeItPrunes() {
        apply("{`subscribers`:{`old`:{}}}");

        Run run = apply("{`subscribers`:{`new`:{`managed`:`yes`}}}", "--prune");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("-:1:23: subscriber 'new': 'managed' must be true or false");
        assertThat(get("subscribers")).contains("old");
    }

    private static String get(String path) {
        return hosted.client().request("GET", "/v1/" + path, null);
    }

    private static Run apply(String file, String... options) {
        return Run.of(
                file.replace('`', '"'),
                Stream.concat(
                                Stream.of("apply", "-", "--url", hosted.url(), "--token", Hosted.TOKEN),
                                Stream.of(options))
                        .toArray(String[]::new));
    }
}
