package dev.tamis.system.fronts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.testing.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guide, with its own receiver, which at first has the wrong secret. */
class CustomersGuideTest {
    private static final String PAGE = "customers.md";

    private final int port = Children.freePort();

    @TempDir
    Path folder;

    @Test
    void itsCodeRuns() throws Exception {
        List<String> steps = Site.blocks(PAGE, "sh").stream()
                .map(step -> step.replace("https://hooks.acme.example", "http://sink.test:" + port))
                .toList();
        assertThat(steps).hasSize(6);
        try (Site site = new Site(folder)) {
            assertThat(site.run(steps.get(0))).contains("\"token\"");
            String secret = secretIn(site.run(steps.get(1)));

            try (Acme acme = new Acme("whsec_" + Base64.getEncoder().encodeToString(new byte[32]))) {
                site.run(steps.get(2));
                Site.until(() -> site.call("GET /v1/subscribers/acme/deliveries/orders", "")
                                .get("failed")
                                .asInt()
                        == 1);
                assertThat(site.run(steps.get(3)))
                        .contains("A-17", "bad signature")
                        .doesNotContain("B-4");
                acme.awaitOutput("listening\n");
            }
            try (Acme acme = new Acme(secret)) {
                assertThat(site.run(steps.get(4))).contains("\"resent\":1");
                acme.awaitOutput("listening\npaid: A-17\n");

                assertThat(secretIn(site.run(steps.get(5)))).isNotEqualTo(secret);
                site.run(steps.get(2));
                acme.awaitOutput("listening\npaid: A-17\npaid: A-17\n");
            }
        }
    }

    private static String secretIn(String answers) {
        return Pattern.compile("whsec_[^\"]+")
                .matcher(answers)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private final class Acme implements AutoCloseable {
        private final Path log = Files.createTempFile(folder, "acme", ".log");
        private final Process process;

        Acme(String secret) throws IOException {
            Path script = Files.writeString(
                    folder.resolve("acme.mjs"), Site.blocks(PAGE, "js").get(0));
            ProcessBuilder node = new ProcessBuilder("node", script.toString());
            node.environment().putAll(Map.of("SECRET", secret, "PORT", Integer.toString(port)));
            process = Children.start(node, log);
            awaitOutput("listening\n");
        }

        void awaitOutput(String whole) {
            Children.await(() -> Children.read(log).equals(whole), () -> Children.read(log));
        }

        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }
}
