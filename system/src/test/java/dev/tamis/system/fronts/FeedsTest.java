package dev.tamis.system.fronts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.testing.Storage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Feeds from a real server to an inbox. */
class FeedsTest extends PolledFeedTest {
    @Test
    void theManualsExamplesRun() throws Exception {
        serve("/news.xml", rss("A <b>spring</b> tide", "Neap tide"));

        assertThat(site.runExamples("feeds.md"))
                .contains(
                        "\"title\":\"A spring tide\"",
                        Site.blocks("feeds.md", "json").get(0))
                .doesNotContain("Neap");
    }

    @Test
    void anItemArrivesOnceAcrossRestartsAndTheFirstPollFloodsNobody() {
        pages.put(
                "/f",
                new Page(200, bytes(rss("a")), "ETag", "\"1\"", "Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT"));
        assertThat(put("`topics`:[`news`]").get("items").asInt()).isEqualTo(1);
        pages.put("/f", new Page(304, new byte[0]));
        assertThat(poll().get("state").asText()).isEqualTo("ok");
        assertThat(asked.get("/f").getFirst("If-None-Match")).isEqualTo("\"1\"");
        assertThat(asked.get("/f").getFirst("If-Modified-Since")).startsWith("Thu, 01 Jan");

        serve("/f", rss("fish & chips", "b", "a"));
        assertThat(poll().get("repairs").toString()).isEqualTo("[\"a stray &\"]");
        site.restart(() -> serve("/f", rss("c", "fish &amp; chips", "b", "a")));
        assertThat(poll().get("published").asInt()).isEqualTo(3);
        put("`identity`:`content`");
        serve("/f/moved", rss("y", "x"));
        site.call("PUT /v1/feeds/news", "{`url`:`" + site.sink("/f/moved") + "`}");
        assertThat(settled().get("items").asInt()).isEqualTo(2);

        assertThat(titles()).containsExactly("b", "fish & chips", "c");
        JsonNode first = messages().get(0);
        assertThat(first.get("topics").toString()).isEqualTo("[\"news\"]");
        assertThat(first.at("/headers/feed").asText()).isEqualTo("news");
        assertThat(first.get("body").asText()).startsWith("<item><title>b</title>");
        assertThat(site.send(Site.ADMIN, "GET /metrics", new byte[0]).body())
                .contains("tamis_feeds{state=\"ok\"} 1", "tamis_feed_items_total{result=\"published\"} 1");
    }

    @Test
    void aPollThatWasOvertakenOrCutShortPublishesNothing() {
        serve("/f", rss("a"));
        put("`topics`:[`old`]");
        serve("/f", rss("b", "a"));
        beforeNextAnswer.set(() -> site.call("PUT /v1/feeds/news", settings("`topics`:[`new`]")));
        poll();
        assertThat(messages())
                .singleElement()
                .extracting(one -> one.at("/topics/0").asText())
                .isEqualTo("new");

        serve("/f", rss("c", "b", "a"));
        CompletableFuture<Void> closed = new CompletableFuture<>();
        beforeNextAnswer.set(closed::join);
        site.pass(Duration.ofHours(1));
        Site.until(() -> beforeNextAnswer.get() == null);
        site.restart(() -> closed.complete(null));

        Site.until(() -> status().get("published").asInt() == 2);
        assertThat(titles()).containsExactly("b", "c");
    }

    @Test
    void aFirstPollThatIsCutOffFloodsNobodyLater() {
        serve("/f", rss("c", "b", "a").replaceFirst("(?<=<title>b).*", ""));
        assertThat(put("").get("repairs").toString()).contains("cut-off");
        serve("/f", rss("d", "c", "b", "a"));
        poll();

        assertThat(titles()).containsExactly("d");
    }

    @Test
    void aFeedThatNeverEndsProperlyLosesNothingAndItsNextUrlFloodsNobody() {
        serve("/f", rss("a").replace("</rss>", ""));
        put("");
        serve("/f", rss("c", "b").replace("</rss>", ""));
        poll();
        serve("/f/moved", rss("y", "x"));
        site.call("PUT /v1/feeds/news", "{`url`:`" + site.sink("/f/moved") + "`}");
        settled();

        assertThat(titles()).containsExactly("b", "c");
    }

    @Test
    void aLongBackfillComesInOrderThroughARedirectAndGzip() throws IOException {
        String[] titles = IntStream.range(0, 450).mapToObj(i -> "t" + (449 - i)).toArray(String[]::new);
        pages.put("/f", new Page(303, new byte[0], "Location", "/f/packed"));
        pages.put("/f/packed", new Page(200, gzip(bytes(rss(titles))), "Content-Encoding", "gzip"));

        put("`backfill`:true");
        poll();

        assertThat(asked.get("/f/packed").getFirst("Accept-Encoding")).isEqualTo("gzip");
        assertThat(titles())
                .isEqualTo(IntStream.range(0, 450).mapToObj(i -> "t" + i).toList());
    }

    @Test
    void failuresAreToldAndWaitedOut() throws IOException {
        pages.put("/f", new Page(500, new byte[0]));
        assertFailed(put("`interval`:600"), "HTTP 500", 600);
        serve("/f", "<!DOCTYPE html><html><p>Sign in");
        assertFailed(poll(), "a web page", 1_200);
        pages.put("/f", new Page(302, new byte[0], "Location", site.sink("/f/x").replace("sink.", "barred.")));
        assertFailed(poll(), "--allow-target", 2_400);
        pages.put("/f", new Page(200, new byte[17 << 20]));
        assertFailed(poll(), "larger than the limit", 3_600);
        pages.put("/f", new Page(200, gzip(new byte[17 << 20])));
        assertFailed(poll(), "larger than the limit", 3_600);
        pages.put("/f", new Page(429, new byte[0], "Retry-After", "7000"));
        assertFailed(poll(), "HTTP 429", 7_000);
        assertThat(asked).doesNotContainKey("/f/x");

        serve("/f", rss("a"));
        assertThat(poll().get("failures").asInt()).isZero();
        pages.put("/f", new Page(410, new byte[0]));
        JsonNode gone = poll();
        assertThat(gone.get("state").asText()).isEqualTo("gone");
        assertThat(gone.has("nextPollAt")).isFalse();
        assertThat(messages()).isEmpty();
    }

    @Test
    void anItemThatBreaksTheSchemaIsSkippedAlone() {
        site.send(Site.ADMIN, "POST /v1/schema", bytes("""
                <schema><attribute name='title' domain='numeric'/>
                <topic name='levels'><mandatory attribute='title'/></topic></schema>"""));
        serve("/f", rss("2", "dry", "1"));
        put("`backfill`:true,`topics`:[`levels`]");

        JsonNode status = poll();

        assertThat(titles()).containsExactly("1", "2");
        assertThat(status.get("skipped").asInt()).isEqualTo(1);
        assertThat(status.get("lastSkip").asText()).contains("'dry'");
    }

    @Test
    void aNewDateCountsOnceItHoldsStill() {
        String feed =
                "<rss><channel><item><title>Soup</title>%1$s</item><item><title>Pie</title>%1$s</item></channel></rss>";
        IntConsumer day = n -> pages.put(
                "/f",
                new Page(200, bytes(feed.formatted("<pubDate>" + n + " Jan 2026</pubDate>")), "ETag", "\"" + n + "\""));
        day.accept(1);
        put("");
        for (int n = 2; n < 5; n++) {
            day.accept(n);
            assertThat(poll().get("published").asInt()).isZero();
        }

        poll();
        assertThat(asked.get("/f")).doesNotContainKey("If-none-match");
        poll();

        assertThat(asked.get("/f").getFirst("If-None-Match")).isEqualTo("\"4\"");
        assertThat(titles()).containsExactly("Pie", "Soup");
    }

    @Test
    void aJsonFeedsItemsAreJsonMessages() {
        site.call(
                "PUT /v1/subscribers/ann/subscriptions/s",
                "{`filter`:`tags = 'sea' AND header('text') CONTAINS 'tide'`}");
        serve("/f", """
                {"version":"https://jsonfeed.org/version/1.1","title":"Quay","items":[
                  {"id":"2","content_html":"<p>High</p>tide","tags":["sea"]},{"id":"1","content_text":"tide"}]}""");

        assertThat(put("`backfill`:true").get("published").asInt()).isEqualTo(2);

        assertThat(site.call("GET /v1/subscribers/ann/notifications", "").get("notifications"))
                .map(notification -> notification.at("/body/id").asText())
                .containsExactly("2");
    }

    @Test
    void aPollThatCannotBeStoredWaitsWithItsDocumentAndAsksForNoOther() throws Exception {
        String url = Storage.at(folder.resolve("tamis.db"), file -> "jdbc:sqlite:" + file, schema -> schema);
        try (Connection database = DriverManager.getConnection(url);
                Statement sql = database.createStatement()) {
            sql.execute("ALTER TABLE feed_marks RENAME TO away");
            serve("/f", rss("a"));
            site.call("PUT /v1/feeds/news", settings("`backfill`:true"));
            Site.until(() -> asked.containsKey("/f"));
            Thread.sleep(500);
            serve("/f", rss());
            sql.execute("ALTER TABLE away RENAME TO feed_marks");
        }

        settled();

        assertThat(titles()).containsExactly("a");
    }

    @Test
    void opmlAddsWhatIsMissingAndTellsWhatItCannot() {
        put("");
        String opml = """
                <opml><body><outline text="Sea">
                  <outline text="Known" xmlUrl="URL"/><outline text="News" xmlurl="URL/é x?a=1&b=2#top"/>
                  <outline text="The "Quay" & <b>Co</b>" xmlUrl="feed:URL/2"/><outline xmlUrl="URL/3"/>
                  <outline text="Again" xmlUrl="URL/3"/><outline text="Old" xmlUrl="ftp://sink.test/f"/>
                </outline></body></opml>""".replace("URL", site.sink("/f"));

        JsonNode imported = site.call("POST /v1/feeds?interval=60&topic=sea", opml);

        assertThat(imported.get("added"))
                .map(JsonNode::asText)
                .containsExactly("news-2", "the-quay-b-co-b", "sink-test");
        assertThat(imported.get("existing")).map(JsonNode::asText).containsExactly("news");
        assertThat(imported.at("/skipped/0/reason").asText()).contains("https://");
        JsonNode page = site.call("GET /v1/feeds?after=news&limit=1", "");
        assertThat(page.at("/feeds/0/url").asText()).isEqualTo(site.sink("/f/%C3%A9%20x?a=1&b=2"));
        assertThat(page.at("/feeds/0/interval").asInt()).isEqualTo(60);
        assertThat(page.get("next").asText()).isEqualTo("news-2");
        assertThat(site.call("POST /v1/feeds", opml).get("added")).isEmpty();
        assertRefused("POST /v1/feeds", opml.substring(0, 200), 400, "ends before");
        assertRefused("POST /v1/feeds", rss("a"), 400, "<rss>");
    }

    @Test
    void badRequestsChangeNothingAndADeletedFeedStartsAfresh() {
        String route = "PUT /v1/feeds/news";
        assertRefused(route, "{}", 400, "'url' is missing");
        assertRefused(route, settings("`interval`:0"), 400, "from 1 to");
        assertRefused(route, settings("`interval`:`60`"), 400, "whole number");
        assertRefused(route, settings("`identity`:`id`"), 400, "guid, link or content");
        assertRefused(route, settings("`every`:1"), 400, "unknown key");
        assertRefused(route, settings("").replace("sink.", "barred."), 400, "--allow-target");
        assertRefused("PUT /v1/feeds/a%2Fb", settings(""), 400, "cannot hold '/'");
        assertRefused("GET /v1/feeds/news", "", 404, "no feed 'news'");
        serve("/f", rss("a"));
        put("`backfill`:true");
        String token = site.make("subscribers/ann", "{}");
        for (String other :
                List.of(route, "GET /v1/feeds", "POST /v1/feeds", "GET /v1/feeds/news", "DELETE /v1/feeds/news")) {
            assertThat(site.send(token, other, bytes("{}")).statusCode())
                    .as(other)
                    .isEqualTo(403);
        }

        String asGiven = site.call("GET /v1/feeds/news", "").toString();
        site.call("DELETE /v1/feeds/news", "");
        assertThat(site.send(Site.ADMIN, route, bytes(asGiven)).statusCode()).isEqualTo(201);
        settled();

        assertThat(titles()).containsExactly("a", "a");
    }

    @Test
    void sendsItsHeadersToItsOwnServerAloneAndNeverShowsThem() {
        String sink = site.sink("/f");
        serve("/f", rss("a"));
        JsonNode made = site.call(
                "PUT /v1/feeds/news", "{`url`:`" + sink.replace("//", "//ann:hush@") + "`,`headers`:{`X-Key`:`hush`}}");
        settled();
        assertThat(made.toString()).doesNotContain("hush").contains("[\"Authorization\",\"X-Key\"]");

        pages.put(
                "/f",
                new Page(
                        302,
                        new byte[0],
                        "Location",
                        sink.replace("sink.test", "other.test").replace("/f", "/news.xml")));
        serve("/news.xml", rss("a"));
        asked.clear();
        site.call("PUT /v1/feeds/news", made.toString());

        assertThat(settled().get("state").asText()).isEqualTo("ok");
        assertThat(asked.get("/f").getFirst("Authorization")).isEqualTo("Basic YW5uOmh1c2g=");
        assertThat(asked.get("/f").getFirst("X-Key")).isEqualTo("hush");
        assertThat(asked.get("/news.xml")).doesNotContainKeys("Authorization", "X-key");
        assertThat(site.call("PUT /v1/feeds/news", settings("`headers`:null")).get("headerNames"))
                .isEmpty();
    }
}
