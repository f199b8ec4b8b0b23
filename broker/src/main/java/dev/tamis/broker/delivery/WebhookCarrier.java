package dev.tamis.broker.delivery;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes the requests of webhooks and SOAP sinks. */
public interface WebhookCarrier extends Carrier {
    /** Posts another request than a webhook's, unsigned, which it makes on a thread of its own. */
    CompletableFuture<Verdict> post(String url, Supplier<Post> request);
}
