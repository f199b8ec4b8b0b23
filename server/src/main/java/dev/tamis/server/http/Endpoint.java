package dev.tamis.server.http;

import io.vertx.core.Future;
import java.util.List;
import java.util.function.Consumer;

/** Answers one route. To refuse, it throws a {@link dev.tamis.broker.Refusal} or fails its future with one. */
public interface Endpoint {
    /** The future completes when the answer has been sent. */
    Future<?> answer(Exchange exchange);

    /** Refuses any parameter that the endpoint has not declared: a request must not succeed with a part ignored. */
    default void check(Exchange exchange) {
        exchange.query().allowOnly(List.of());
    }

    /** Declares the query parameters that an endpoint reads. */
    static Endpoint taking(Endpoint endpoint, String... parameters) {
        List<String> known = List.of(parameters);
        return checking(endpoint, exchange -> exchange.query().allowOnly(known));
    }

    /** Is for what browsers and feed readers open, to whose URLs trackers and caches add parameters of their own. */
    static Endpoint takingAny(Endpoint endpoint) {
        return checking(endpoint, exchange -> {});
    }

    private static Endpoint checking(Endpoint endpoint, Consumer<Exchange> check) {
        return new Endpoint() {
            @Override
            public Future<?> answer(Exchange exchange) {
                return endpoint.answer(exchange);
            }

            @Override
            public void check(Exchange exchange) {
                check.accept(exchange);
            }
        };
    }
}
