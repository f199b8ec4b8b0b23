package dev.tamis.server.routes;

import dev.tamis.broker.delivery.Deliveries.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** The backlog and the failed of each delivery and group, as last counted. */
final class BacklogMeters {
    private record Meter(MultiGauge rows, boolean ofGroups, ToLongFunction<Gauge> value) {}

    private final List<Meter> meters;
    private volatile List<Gauge> counted = List.of();

    BacklogMeters(MeterRegistry registry) {
        meters = List.of(
                new Meter(
                        rows(registry, "tamis.delivery.backlog", "Notifications still to be delivered"),
                        false,
                        Gauge::backlog),
                new Meter(
                        rows(registry, "tamis.delivery.failed", "Notifications that are set aside"),
                        false,
                        Gauge::failed),
                new Meter(rows(registry, "tamis.group.backlog", "Jobs still to be done"), true, Gauge::backlog),
                new Meter(rows(registry, "tamis.group.failed", "Jobs that are set aside"), true, Gauge::failed));
    }

    void update(List<Gauge> gauges) {
        counted = gauges;
    }

    void show() {
        for (Meter meter : meters) {
            List<MultiGauge.Row<?>> rows = new ArrayList<>();
            for (Gauge gauge : counted) {
                String subscriber = gauge.name().subscriber();
                if ((subscriber == null) == meter.ofGroups()) {
                    Tags tags = subscriber == null
                            ? Tags.of("group", gauge.name().id())
                            : Tags.of(
                                    "subscriber",
                                    subscriber,
                                    "delivery",
                                    gauge.name().id());
                    rows.add(MultiGauge.Row.of(tags, meter.value().applyAsLong(gauge)));
                }
            }
            meter.rows().register(rows, /* overwrite= */ true);
        }
    }

    private static MultiGauge rows(MeterRegistry registry, String name, String help) {
        return MultiGauge.builder(name).description(help).register(registry);
    }
}
