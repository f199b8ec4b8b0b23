package dev.tamis.server.routes;

import dev.tamis.broker.feed.FeedHealth.State;
import dev.tamis.broker.feed.Feeds.Tally;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The metrics of feeds, as of the latest tally. No label names a feed, since there may be thousands. */
final class FeedMeters implements MeterBinder {
    private volatile Tally latest = new Tally(Map.of(), 0, 0, 0, 0);

    void update(Tally tally) {
        latest = tally;
    }

    @Override
    public void bindTo(MeterRegistry meters) {
        for (State state : State.values()) {
            Gauge.builder("tamis.feeds", this, own -> own.latest.feeds().getOrDefault(state, 0))
                    .description("Feeds, by how their last poll went")
                    .tag("state", state.key())
                    .register(meters);
        }
        count(meters, "tamis.feed.polls", "Polls of feeds", "ok", Tally::goodPolls);
        count(meters, "tamis.feed.polls", "Polls of feeds", "failed", Tally::failedPolls);
        count(meters, "tamis.feed.items", "New items of feeds", "published", Tally::published);
        count(meters, "tamis.feed.items", "New items of feeds", "skipped", Tally::skipped);
    }

    private void count(MeterRegistry meters, String name, String help, String result, ToDoubleFunction<Tally> value) {
        FunctionCounter.builder(name, this, own -> value.applyAsDouble(own.latest))
                .description(help)
                .tag("result", result)
                .register(meters);
    }
}
