package dev.tamis.broker.republish;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.delivery.Call;
import dev.tamis.broker.delivery.Carrier;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.publish.Messages;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Publishes notifications under one of the broker's own topics, as the administrator who has set that up. */
public final class TopicCarrier implements Carrier {
    private final Messages messages;
    private final WorkerPool rendering = Pools.SIGNING.start();

    public TopicCarrier(Messages messages) {
        this.messages = messages;
    }

    @Override
    public CompletableFuture<Void> vet(String what, String topic) {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Verdict> post(Call call) {
        return rendering
                .supply(() -> Onward.of(Kind.TOPIC, call).stream()
                        .map(Onward::message)
                        .toList())
                .thenCompose(payloads -> publish(payloads)
                        .thenApply(done -> Verdict.delivered(Onward.account("published", payloads.size(), call))))
                .exceptionally(TopicCarrier::judge);
    }

    @Override
    public void close() {
        rendering.close();
    }

    private CompletableFuture<?> publish(List<Payload> payloads) {
        return payloads.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : messages.publish(Caller.Administrator.ADMINISTRATOR, new Publication(payloads, null, null, null));
    }

    private static Verdict judge(Throwable failure) {
        if (failure.getCause() instanceof Refusal refusal) {
            return refusal.isOfContent() ? Verdict.refused(refusal.detail()) : Verdict.failed(refusal.detail());
        }
        throw new CompletionException(failure.getCause());
    }
}
