package dev.tamis.server;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rometools.rome.io.FeedException;
import com.rometools.rome.io.SyndFeedInput;
import dev.tamis.broker.log.Reservation;
import dev.tamis.testing.Children;
import java.io.StringReader;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Answers that are sent in pieces, and pages that memory cuts short. */
class LongTextsTest extends ServedTest {
    @Test
    void noPieceEndsWhereThatChangesTheText() throws FeedException {
        String[] bits = {"😀", "é", " ", "\\\"", "\\\\", "]]", "'", "x"};
        StringBuilder text = new StringBuilder();
        new Random(1).ints(400_000, 0, bits.length).forEach(bit -> text.append(bits[bit]));
        String json = "{ \"a\" : [ \"" + text + "\" ,\n 1.50 ] }";
        String xml = "<a>\n" + text + "&amp;</a>";
        served.subscribe("ann", "all", "TRUE");
        served.call("PUT /v1/subscribers/ann/subscriptions/cut", "{`filter`:`a = 1.5`,`select`:[`a`]}")
                .is(201);
        served.send(served.request(Served.ADMIN, "POST /v1/messages", json.getBytes(UTF_16)))
                .join()
                .is(201);
        served.send(served.request(Served.ADMIN, "POST /v1/messages", xml.getBytes(UTF_16)))
                .join()
                .is(201);

        assertThat(served.call("GET /v1/messages/1").body()).endsWith("\"body\":{\"a\":[\"" + text + "\",1.50]}}\n");
        JsonNode page = served.inbox("ann", "");
        assertThat(page.at("/0/results/cut")).isEqualTo(page.at("/0/body"));
        assertThat(page.at("/1/body").asText()).isEqualTo(xml);
        var feed = new SyndFeedInput()
                .build(new StringReader(
                        served.call("GET /v1/subscribers/ann/feed.atom").body()));
        assertThat(feed.getEntries().get(0).getContents().get(0).getValue()).isEqualTo(xml);
        assertThat(feed.getEntries().get(1).getContents().get(0).getValue())
                .startsWith("cut: {")
                .endsWith("}\n\n" + json);
    }

    @Test
    void whileMemoryIsShortAPageEndsEarlyOrWaitsButSkipsNothing() {
        served.subscribe("ann", "all", "TRUE");
        served.publish("{`n`:1}\n{`n`:2,`a`:`" + "x".repeat(300_000) + "`}\n{`n`:3}")
                .is(201);
        CompletableFuture<Served.Answer> waiting;
        try (Reservation hog = served.broker().inboxes().memory().reserve(0)) {
            assertThat(hog.admit(99, Runtime.getRuntime().maxMemory(), 0)).isTrue();

            assertThat(ClockedTest.values(served.inbox("ann", ""))).containsExactly(1);
            assertThat(served.call("GET /v1/messages").text("next")).isEqualTo("1");
            assertThat(served.call("POST /v1/preview", "{`filter`:`n > 0`}").text("next"))
                    .isEqualTo("1");
            assertThat(served.call("GET /v1/subscribers/ann/feed.atom").body()).contains("before=3");
            waiting = served.send(
                    served.request(Served.ADMIN, "GET /v1/subscribers/ann/notifications?after=1", new byte[0]));
            Children.await(() -> served.broker().inboxes().memory().waitingReaders() == 1, () -> "nobody waits");
        }
        assertThat(ClockedTest.values(waiting.join().json().get("notifications")))
                .containsExactly(2, 3);
    }
}
