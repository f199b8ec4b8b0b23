package dev.tamis.broker.feed;

import dev.tamis.broker.publish.Messages;
import dev.tamis.broker.store.Database;
import java.time.Clock;
import java.util.concurrent.atomic.LongAdder;

/** What all polls share. */
record Polling(FeedPoller poller, Database database, Messages messages, Clock clock, Counts counts) {
    /** Since this process started. */
    static final class Counts {
        final LongAdder goodPolls = new LongAdder();
        final LongAdder failedPolls = new LongAdder();
        final LongAdder published = new LongAdder();
        final LongAdder skipped = new LongAdder();
    }
}
