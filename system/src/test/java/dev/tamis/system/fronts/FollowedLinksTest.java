package dev.tamis.system.fronts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Feeds whose items only point at the documents to publish. */
class FollowedLinksTest extends PolledFeedTest {
    @Test
    void followingPublishesTheLinkedDocumentAndTriesALateOneAgain() {
        String entries = Stream.of("gale", "page", "late")
                .map(
                        "<entry><id>%1$s</id><title>%1$s</title><link href='/web'/><link type='application/cap+xml' href='f/%1$s'/></entry>"
                                ::formatted)
                .collect(Collectors.joining());
        pages.put("/f", new Page(200, bytes("<feed>" + entries + "<entry><id>x</id></entry></feed>"), "ETag", "\"1\""));
        pages.put(
                "/f/gale",
                new Page(
                        200,
                        "<alert>Tempête</alert>".getBytes(ISO_8859_1),
                        "Content-Type",
                        "text/xml; charset=ISO-8859-1"));
        pages.put("/f/page", new Page(410, new byte[0]));

        assertFailed(put("`backfill`:true,`follow`:true"), "/f/late: HTTP 404", 900);
        assertFailed(poll(), "/f/late: HTTP 404", 900);
        asked.clear();
        serve("/f/late", "{\"alert\":1}");
        JsonNode status = poll();

        assertThat(asked).containsOnlyKeys("/f", "/f/late");
        assertThat(asked.get("/f").getFirst("If-None-Match")).isNull();
        assertThat(status.get("skipped").asInt()).isEqualTo(2);
        assertThat(titles()).containsExactly("gale", "late");
        assertThat(messages().get(0).get("body").asText()).isEqualTo("<alert>Tempête</alert>");
    }

    @Test
    void aLinkThatGaveAStandInIsTriedAgainAlsoAfterItsItemHasLeft() {
        String feed = "<feed>%s</feed>";
        String entry = "<entry><id>%1$s</id><title>%1$s</title><link href='/f/%1$s'/></entry>";
        serve("/f", feed.formatted(entry.formatted("never") + entry.formatted("gale")));
        serve("/f/never", "<!DOCTYPE html><html>Back soon<br></html>");
        serve("/f/gale", "<?xml version='1.0'?><html><body>Back soon</body></html>");
        assertFailed(put("`backfill`:true,`follow`:true"), "a web page", 900);
        for (String standIn : List.of("Back soon", "", "{\"alert\":")) {
            serve("/f/gale", standIn);
            poll();
        }
        serve("/f", feed.formatted(""));
        site.restart(() -> serve("/f/gale", "<alert>gale</alert>"));
        assertFailed(poll(), "/f/never", 900);
        assertThat(titles()).containsExactly("gale");

        site.pass(Duration.ofDays(1));
        Site.until(() -> status().get("state").asText().equals("ok"));

        assertThat(status().get("skipped").asInt()).isOne();
        assertThat(status().get("lastSkip").asText()).contains("/f/never");
        assertThat(titles()).containsExactly("gale");
    }
}
