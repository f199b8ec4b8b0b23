package dev.tamis.broker.feed;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Secured;
import dev.tamis.engine.read.Payload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and reads feeds. When to poll, and which items are new, is the broker's business. No method blocks, and a
 * request ends within a bounded time, whatever its server does.
 */
public interface FeedPoller extends AutoCloseable {
    /** What a server said of the version of a feed that it gave, for a conditional GET. */
    record Validators(@Nullable String etag, @Nullable String lastModified) {
        public static final Validators NONE = new Validators(null, null);
    }

    /**
     * One item.
     *
     * @param message its element or object as a document, with the headers {@code title}, {@code link}, {@code date} and {@code text}
     * @param target the URL to follow in its place, or {@code ""}
     * @param marks hashes to remember it by
     * @param telling those of its marks that, if one is remembered, make it an old item
     */
    record Item(
            Payload message,
            String target,
            List<Long> marks,
            List<Long> telling,
            @Nullable Doubt doubt) {}

    /**
     * Says that an item's date may be only the time of the request. If its words have been seen under another date, it is
     * new only once a second poll has shown this one.
     *
     * @param undated those of its marks that leave the date out
     * @param sighting a mark for having seen it once with this date
     */
    record Doubt(List<Long> undated, long sighting) {}

    /**
     * A feed's document.
     *
     * @param items the oldest first, each once
     * @param cutOff whether it ended early, and so may lack items
     */
    record Edition(String title, List<Item> items, List<String> repairs, boolean cutOff, Validators validators) {}

    /**
     * An OPML document.
     *
     * @param titles by URL, in order
     */
    record Outline(Map<String, String> titles, List<String> repairs) {}

    /** Why a request gave nothing. Futures fail with this. */
    final class Failure extends RuntimeException {
        /** What asking again is likely to bring. */
        public enum Outlook {
            MAY_PASS,
            /** The server answered, with something that cannot be used. */
            UNUSABLE,
            GONE
        }

        private final Outlook outlook;
        private final Duration retryAfter;

        public Failure(Outlook outlook, String cause, Duration retryAfter) {
            super(cause, null, true, false);
            this.outlook = outlook;
            this.retryAfter = retryAfter;
        }

        public Outlook outlook() {
            return outlook;
        }

        /** Returns how long the server asked to be left alone, which is zero if it did not. */
        public Duration retryAfter() {
            return retryAfter;
        }
    }

    /** Fails with a {@link Refusal} if the URL leads where the broker may not go. */
    CompletableFuture<Void> vet(String url);

    /** Gives nothing if the feed is as the validators describe it. */
    CompletableFuture<Optional<Edition>> poll(Feed feed, Validators validators);

    /** Gives the document at an item's target, as it is. The feed's headers go only to its own server. */
    CompletableFuture<Payload> follow(Secured feed, String target);

    /** Fails with a {@link Refusal} if the bytes are no OPML. */
    CompletableFuture<Outline> outline(byte[] opml);

    @Override
    void close();
}
