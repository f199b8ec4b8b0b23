package dev.tamis.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.tamis.broker.Secured;
import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.FeedPoller;
import dev.tamis.broker.link.Interests;
import dev.tamis.broker.link.LinkCarrier;
import dev.tamis.broker.link.LinkEnd;
import dev.tamis.engine.read.Payload;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The pages of feeds and links. Their carriers contact nobody, and report a failure in hostile words. */
class ConsoleSourcesTest extends BrowserTest {
    private static final String FAILURE = "HTTP 503 <img src=x>";

    @Test
    void makesAFeedAndShowsItsHealth() {
        served.broker().feeds().attach(new FailingPoller());
        signIn(Served.ADMIN);
        visit("Feeds");
        button("New feed").click();
        field("Name").fill("news");
        field("URL").fill("https://news.test/rss");
        button("Save").click();
        Locator row = page.locator("tbody tr");
        assertThat(row).containsText(FAILURE + " (1 failure in a row)");
        deleteIt("No feeds yet");
        served.call("GET /v1/feeds/news").is(404);
    }

    @Test
    void makesALinkAndShowsItsState() {
        served.broker().links().attach(new FailingLine());
        signIn(Served.ADMIN);
        visit("Links");
        button("New link").click();
        field("Name").fill("hq");
        field("URL of the other broker").fill("https://hq.test");
        field("Subscriber there").fill("branch");
        field("That subscriber's token").fill("secret");
        button("Save").click();
        assertThat(card("hq")).containsText("From https://hq.test, as branch");
        assertThat(card("hq").locator(".badge")).hasText("down");
        assertThat(card("hq")).containsText(FAILURE);
        deleteIt("No links yet");
        served.call("GET /v1/links/hq").is(404);
    }

    private void deleteIt(String emptyState) {
        button("Delete").click();
        page.getByRole(AriaRole.DIALOG).locator(".danger").click();
        assertThat(page.getByText(emptyState)).isVisible();
    }

    private static final class FailingPoller implements FeedPoller {
        @Override
        public CompletableFuture<Void> vet(String url) {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Optional<Edition>> poll(Feed feed, Validators validators) {
            return failure();
        }

        @Override
        public CompletableFuture<Payload> follow(Secured feed, String target) {
            return failure();
        }

        @Override
        public CompletableFuture<Outline> outline(byte[] opml) {
            return failure();
        }

        @Override
        public void close() {}

        private static <T> CompletableFuture<T> failure() {
            return CompletableFuture.failedFuture(new Failure(Failure.Outlook.MAY_PASS, FAILURE, Duration.ofHours(1)));
        }
    }

    private static final class FailingLine implements LinkCarrier, LinkCarrier.Running {
        @Override
        public CompletableFuture<Void> vet(URI url) {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public Running start(LinkEnd end, Interests interests) {
            end.reportLineFailure(FAILURE);
            return this;
        }

        @Override
        public void wake() {}

        @Override
        public void stop() {}

        @Override
        public void withdraw() {}

        @Override
        public void close() {}
    }
}
