package dev.tamis.server.routes;

import dev.tamis.broker.link.Links.State;
import dev.tamis.broker.link.Links.Status;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;

/** The metrics of links. Links come and go, so their meters are made anew for each scrape. Not thread-safe. */
final class LinkMeters {
    private final MeterRegistry registry;
    private final List<Meter> meters = new ArrayList<>();

    LinkMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void show(List<Status> links) {
        meters.forEach(registry::remove);
        meters.clear();
        links.forEach(this::show);
    }

    private void show(Status link) {
        for (State state : State.values()) {
            meters.add(Gauge.builder("tamis.link.state", () -> link.state() == state ? 1 : 0)
                    .description("1 for the state that a link is in")
                    .tags("link", link.name(), "state", state.key())
                    .register(registry));
        }
        gauge(link, "lag.seconds", "How far a link is behind", link.lag().toMillis() / 1e3);
        gauge(link, "summary.bytes", "The size of its summary", (double)
                link.summary().bytes());
        counter(
                link,
                "received.messages",
                "Messages that crossed",
                link.traffic().received());
        counter(link, "received.bytes", "Bytes that came", link.traffic().bytesReceived());
        counter(
                link,
                "sent.bytes",
                "Bytes that went, for summaries",
                link.traffic().bytesSent());
        counter(link, "gaps", "Times that messages were lost", link.traffic().gaps());
        if (link.saved() != null) {
            gauge(link, "saved.messages", "Messages that did not cross", (double)
                    link.saved().messages());
            gauge(link, "saved.bytes", "Bytes that did not cross", (double)
                    link.saved().bytes());
        }
    }

    private void gauge(Status link, String name, String help, double value) {
        meters.add(Gauge.builder("tamis.link." + name, () -> value)
                .description(help)
                .tag("link", link.name())
                .register(registry));
    }

    private void counter(Status link, String name, String help, long value) {
        meters.add(FunctionCounter.builder("tamis.link." + name, this, any -> (double) value)
                .description(help)
                .tag("link", link.name())
                .register(registry));
    }
}
