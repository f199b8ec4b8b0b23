package dev.tamis.server.soap;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Sink;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.server.http.Problems;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One operation, and who asks for it.
 *
 * @param endpoint the protocol's URL, as the client reaches it
 * @param id the subscription that the URL names, or empty
 */
record SoapRequest(
        Caller caller, Envelope envelope, XmlElement operation, String endpoint, String subscriber, String id) {
    /** Returns the request as one to make a subscription, which needs an id. */
    SoapRequest withNewId() {
        return new SoapRequest(caller, envelope, operation, endpoint, subscriber, "soap-" + UUID.randomUUID());
    }

    /** Returns the URL at which its subscription is managed. */
    String manager() {
        return endpoint + "/"
                + URLEncoder.encode(subscriber, StandardCharsets.UTF_8).replace("+", "%20") + "/" + id;
    }

    Sink sink(Style style, Reference to, Optional<Reference> endTo) {
        return new Sink(
                subscriber, id, to.address(), endTo.map(Reference::address).orElse(null), style.json());
    }

    /** Turns the broker's refusals of some kinds into the faults that a protocol has for them. */
    static <T> CompletableFuture<T> faulting(CompletableFuture<T> result, Map<Kind, Function<String, Fault>> faults) {
        return result.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                Problems.unwrap(failure) instanceof Refusal refusal && faults.containsKey(refusal.kind())
                        ? faults.get(refusal.kind()).apply(refusal.detail())
                        : failure));
    }
}
