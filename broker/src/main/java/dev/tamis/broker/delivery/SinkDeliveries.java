package dev.tamis.broker.delivery;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.delivery.Sink.Composer;
import dev.tamis.broker.delivery.Sink.Ending;
import dev.tamis.broker.delivery.SinkTable.Life;
import dev.tamis.broker.delivery.SinkTable.SinkKey;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.window.Windows;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sees each sink through its life. Looking at all of them each second finds, in one way, those of an earlier run, those
 * that another node gave up, and those whose subscription has ended by any means.
 */
public final class SinkDeliveries implements AutoCloseable {
    private final SinkRoute.Parts parts;
    private final Database database;
    private final DeliveryScheduler scheduler;
    private final PeriodicTask surveying;
    private volatile @Nullable Function<SinkKey, CompletableFuture<Void>> cancel;

    /** This node's, at the last look. */
    private Set<Life> seen = Set.of();

    SinkDeliveries(SinkRoute.Parts parts, Database database, DeliveryScheduler scheduler) {
        this.parts = parts;
        this.database = database;
        this.scheduler = scheduler;
        surveying = new PeriodicTask("surveying", Duration.ofSeconds(1), this::survey);
    }

    public SinkTable table() {
        return parts.table();
    }

    /** Starts sending. {@code cancel} deletes a sink's subscription, if that is still there. */
    public void attach(Composer composer, Function<SinkKey, CompletableFuture<Void>> cancel) {
        this.cancel = cancel;
        parts.composer().set(composer);
        scheduler.reconsider();
        surveying.wake();
    }

    /** Refuses a URL that is malformed, or leads where the broker may not go. */
    public CompletableFuture<Void> vet(String url) {
        String what = "the address";
        HttpUrl.check(what, url);
        return parts.carriers().vet(what, Target.of(Carrier.Kind.URL, url));
    }

    @Override
    public void close() {
        surveying.close();
    }

    private boolean survey() {
        Function<SinkKey, CompletableFuture<Void>> cancelling = cancel;
        if (cancelling == null) {
            return false;
        }
        Set<Life> own = table().survey().stream()
                .filter(life -> scheduler.owns(life.window()))
                .collect(Collectors.toSet());
        own.forEach(life -> {
            if (seen.contains(life)) {
                scheduler.adopt(life.window());
            } else {
                scheduler.recall(life.window());
            }
        });
        seen = own;
        List<CompletableFuture<?>> steps = own.stream()
                .<CompletableFuture<?>>flatMap(life -> stepOf(life, cancelling).stream())
                .toList();
        CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new)).join();
        return false;
    }

    /** Starts what must happen next to a sink that is ending, unless that is to announce it. */
    private Optional<CompletableFuture<Void>> stepOf(Life life, Function<SinkKey, CompletableFuture<Void>> cancelling) {
        if (life.subscribed()) {
            return life.ending() == null ? Optional.empty() : Optional.of(cancelling.apply(life.key()));
        }
        if (!life.tellsOfEnd()
                || (life.ending() == null && life.hasExpired(parts.clock().instant()))) {
            return Optional.of(database.committer().run(transaction -> table().delete(transaction, life.key())));
        }
        return life.ending() != null
                ? Optional.empty()
                : Optional.of(database.committer()
                        .run(transaction -> Windows.change(
                                transaction,
                                life.window(),
                                window -> table().end(transaction, window, Ending.CANCELLED))));
    }
}
