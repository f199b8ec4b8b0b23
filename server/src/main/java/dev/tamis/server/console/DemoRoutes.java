package dev.tamis.server.console;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The controls of a demonstration, if the broker runs one. */
final class DemoRoutes {
    private static final int BODY_BYTES = 1 << 10;

    private record Request(@Nullable Integer rate) {}

    private record Answer(int rate, int highestRate, String sampleSchema) {}

    private volatile @Nullable Demo demo;

    void mount(Api api) {
        api.route("/console/demo", Map.of(HttpMethod.GET, this::get, HttpMethod.PUT, this::put));
    }

    void offer(Demo offered) {
        demo = offered;
    }

    boolean isOffered() {
        return demo != null;
    }

    private Future<Void> get(Exchange exchange) {
        Demo running = require(exchange);
        return exchange.json(200, new Answer(running.rate(), running.highestRate(), running.sampleSchema()));
    }

    private Future<Void> put(Exchange exchange) {
        Demo running = require(exchange);
        return exchange.body(BODY_BYTES, Request.class).compose(request -> {
            Integer rate = request.rate();
            if (rate == null || rate < 0 || rate > running.highestRate()) {
                throw Kind.MALFORMED.because("'rate' must be from 0 to " + running.highestRate());
            }
            running.setRate(rate);
            return exchange.noContent();
        });
    }

    private Demo require(Exchange exchange) {
        exchange.caller().requireAdministrator("control the demonstration");
        Demo running = demo;
        if (running == null) {
            throw Kind.NOT_FOUND.because("this broker runs no demonstration");
        }
        return running;
    }
}
