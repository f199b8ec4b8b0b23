package dev.tamis.server.routes;

import dev.tamis.broker.inlet.Inlets.Status;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;

/** The metrics of consumed partitions. Those come and go, so their meters are made anew for each scrape. */
final class ConsumedMeters {
    private final MeterRegistry registry;
    private final List<Meter> meters = new ArrayList<>();
    private volatile List<Status> latest = List.of();

    ConsumedMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void update(List<Status> partitions) {
        latest = partitions;
    }

    /** Only one thread at a time may call it. */
    void show() {
        meters.forEach(registry::remove);
        meters.clear();
        for (Status status : latest) {
            Tags tags = Tags.of(
                    "topic",
                    status.inlet().topic(),
                    "partition",
                    Integer.toString(status.inlet().partition()));
            count("records", "Records of Kafka", tags.and("result", "published"), status.published());
            count("records", "Records of Kafka", tags.and("result", "refused"), status.refused());
            count("gaps", "Times that Kafka lost records", tags, status.gaps());
            status.lag()
                    .ifPresent(lag -> meters.add(Gauge.builder("tamis.consumed.lag", () -> lag)
                            .description("Offsets that are still to be read")
                            .tags(tags)
                            .register(registry)));
        }
    }

    private void count(String name, String help, Tags tags, long value) {
        meters.add(FunctionCounter.builder("tamis.consumed." + name, this, any -> (double) value)
                .description(help)
                .tags(tags)
                .register(registry));
    }
}
