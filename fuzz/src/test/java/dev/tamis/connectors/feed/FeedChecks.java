package dev.tamis.connectors.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.FeedPoller.Validators;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import java.time.Instant;

/** Reaches the readers of feeds, which their package keeps to itself. */
public final class FeedChecks {
    private FeedChecks() {}

    /** Whatever was repaired gives items that are well-formed. */
    public static void feed(byte[] input) {
        if (!new String(input, UTF_8).startsWith("{")
                && Document.read(input, null).root().name().getLocalPart().equals("opml")) {
            Opml.read(input);
            return;
        }
        MessageCheck syntax = new MessageCheck(ReadLimits.DEFAULT);
        Editions.of(
                        new Fetched(input, null, "http://example.org/feed", Instant.EPOCH, Validators.NONE),
                        Feed.Identity.GUID)
                .items()
                .forEach(item ->
                        assertThatCode(() -> syntax.formatOf(item.message())).doesNotThrowAnyException());
    }
}
