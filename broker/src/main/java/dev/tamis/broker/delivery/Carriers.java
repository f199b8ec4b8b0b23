package dev.tamis.broker.delivery;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The carriers that have been attached so far. Any thread may ask. */
final class Carriers implements AutoCloseable {
    private final Map<Carrier.Kind, Carrier> byKind = new ConcurrentHashMap<>();
    private volatile @Nullable MailCarrier mail;

    void attach(Carrier.Kind kind, Carrier carrier) {
        byKind.put(kind, carrier);
    }

    void attach(MailCarrier carrier) {
        mail = carrier;
    }

    Optional<Carrier> of(Carrier.Kind kind) {
        return Optional.ofNullable(byKind.get(kind));
    }

    Optional<WebhookCarrier> webhooks() {
        return of(Carrier.Kind.URL).map(WebhookCarrier.class::cast);
    }

    Optional<MailCarrier> mail() {
        return Optional.ofNullable(mail);
    }

    boolean serve(Carrier.Kind kind) {
        return kind == Carrier.Kind.EMAIL ? mail != null : byKind.containsKey(kind);
    }

    /** Has the carrier check an address, if there is both. A refusal calls it {@code what}. */
    CompletableFuture<Void> vet(String what, @Nullable Target target) {
        Carrier carrier = target == null ? null : byKind.get(target.kind());
        return target == null || carrier == null
                ? CompletableFuture.completedFuture(null)
                : carrier.vet(what, target.address());
    }

    @Override
    public void close() {
        byKind.values().forEach(Carrier::close);
        mail().ifPresent(MailCarrier::close);
    }
}
