package dev.tamis.broker.delivery;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.delivery.Sink.Composer;
import dev.tamis.broker.delivery.SinkTable.SinkKey;
import dev.tamis.broker.store.PeriodicTask;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Keeps a courier for each sink. Looking at all of them each second finds, in one way, those of an earlier run, those
 * that another node made or gave up, and those whose subscription has ended by any means.
 */
public final class SinkDeliveries implements AutoCloseable {
    private final SinkTable table;
    private final SinkSender turns;
    private final DeliveryScheduler dispatcher;
    private final Carriers carriers;
    private final PeriodicTask surveying;

    SinkDeliveries(SinkTable table, SinkSender turns, DeliveryScheduler dispatcher, Carriers carriers) {
        this.table = table;
        this.turns = turns;
        this.dispatcher = dispatcher;
        this.carriers = carriers;
        surveying = new PeriodicTask("surveying", Duration.ofSeconds(1), this::survey);
    }

    public SinkTable table() {
        return table;
    }

    /** Starts sending. {@code cancel} deletes a sink's subscription, if that is still there. */
    public void attach(Composer composer, Function<Sink, CompletableFuture<Void>> cancel) {
        turns.attach(composer, cancel);
        surveying.wake();
    }

    /** Refuses a URL that is malformed, or leads where the broker may not go. */
    public CompletableFuture<Void> vet(String url) {
        String what = "the address";
        HttpUrl.check(what, url);
        return carriers.webhooks()
                .map(carrier -> carrier.vet(what, url))
                .orElseGet(() -> CompletableFuture.completedFuture(null));
    }

    /** Gives a sink that has just changed a turn, without waiting for the next look. */
    public void recall(SinkKey key) {
        dispatcher.recall(key, true);
    }

    @Override
    public void close() {
        surveying.close();
    }

    private boolean survey() {
        if (turns.canSend()) {
            table.survey().forEach(dispatcher::recall);
        }
        return false;
    }
}
