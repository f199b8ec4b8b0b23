package dev.tamis.system.fronts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The page on keys and its two guides, run as they are written. */
@Timeout(120)
class KeysGuidesTest extends PolledFeedTest {
    /** Workers race, so the lines may come in any order. */
    @ParameterizedTest
    @CsvSource({"thresholds.md, python, python3, vans.py", "alerts.md, js, node, alerts.mjs"})
    void aGuidePrintsWhatItShows(String page, String language, String interpreter, String file) throws Exception {
        Files.writeString(folder.resolve(file), String.join("\n", Site.blocks(page, language)));

        String printed = site.run(
                "TAMIS_URL=http://localhost:8420 TAMIS_TOKEN=%s %s %s 2>&1".formatted(Site.ADMIN, interpreter, file));

        assertThat(printed.lines())
                .containsExactlyInAnyOrderElementsOf(
                        String.join("", Site.blocks(page, "text")).lines().toList());
    }

    @Test
    void aRoomEntersOnceAndAnArticleFromTwoFeedsArrivesOnce() throws Exception {
        String item = "<item><title>Tide %s</title><link>https://news.example/%s</link></item>";
        site.serve("/harbour.xml", this::answer);
        site.serve("/coast.xml", this::answer);
        serve(
                "/harbour.xml",
                "<rss><channel>" + item.formatted("tables", "1") + item.formatted("mill", "2") + "</channel></rss>");
        serve(
                "/coast.xml",
                "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>Tide tables!</title><link href='https://news.example/1'/></entry></feed>");

        assertThat(site.runExamples("keys.md"))
                .containsOnlyOnce("\"key\":\"attic\"")
                .contains("\"temp\":56");
        Site.until(() -> messages().size() == 6);

        assertThat(site.call("GET /v1/subscribers/bob/notifications", "")
                        .get("notifications")
                        .findValuesAsText("key"))
                .containsExactlyInAnyOrder("https://news.example/1", "https://news.example/2");
    }
}
