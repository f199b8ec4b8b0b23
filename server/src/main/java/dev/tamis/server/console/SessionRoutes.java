package dev.tamis.server.console;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.local.Broker;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Problems;
import dev.tamis.server.http.SessionCookie;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Signing in and out, and telling a page who it is. */
final class SessionRoutes {
    private static final int BODY_BYTES = 2 << 10;

    private record SignIn(@Nullable String token) {}

    private record Identity(String role, String name, boolean managed) {}

    private record Answer(@JsonUnwrapped Identity identity, boolean demo, boolean cluster) {}

    private final Broker broker;
    private final BooleanSupplier isDemo;

    SessionRoutes(Broker broker, BooleanSupplier isDemo) {
        this.broker = broker;
        this.isDemo = isDemo;
    }

    void mount(Api api) {
        api.open(
                "/console/session",
                Map.of(HttpMethod.GET, this::terms, HttpMethod.POST, this::signIn, HttpMethod.DELETE, this::signOut));
        api.route("/console/identity", Map.of(HttpMethod.GET, this::identity));
    }

    private Future<Void> terms(Exchange exchange) {
        return exchange.await(broker.newcomer().handle((newcomer, closed) -> closed == null))
                .compose(open -> exchange.json(200, Map.of("openRegistration", open)));
    }

    /** No form can send JSON's media type, so another site cannot replace a visitor's cookie. */
    private Future<Void> signIn(Exchange exchange) {
        if (!exchange.header("Content-Type").orElse("").startsWith("application/json")) {
            throw Kind.MALFORMED.because("signing in needs 'Content-Type: application/json'");
        }
        return exchange.body(BODY_BYTES, SignIn.class)
                .map(request -> Objects.requireNonNullElse(request.token(), ""))
                .compose(token -> exchange.await(broker.authenticate(token)).map(token))
                .map(token -> SessionCookie.open(exchange, token))
                .compose(share -> exchange.json(200, Map.of("session", share)));
    }

    private Future<Void> signOut(Exchange exchange) {
        SessionCookie.close(exchange);
        return exchange.noContent();
    }

    private Future<Void> identity(Exchange exchange) {
        return exchange.await(identify(exchange.caller()))
                .compose(identity -> exchange.json(
                        200,
                        new Answer(
                                identity,
                                isDemo.getAsBoolean(),
                                broker.cluster().isPresent())));
    }

    private CompletableFuture<Identity> identify(Caller caller) {
        if (caller instanceof Caller.Publisher holder) {
            return broker.publishers()
                    .get(caller, holder.name())
                    .thenApply(profile -> new Identity("publisher", holder.name(), profile.managed()));
        }
        if (caller instanceof Caller.Subscriber holder) {
            // A managed subscriber may not even read its own profile.
            return broker.subscribers()
                    .get(caller, holder.name())
                    .handle((profile, failure) -> new Identity(
                            "subscriber",
                            holder.name(),
                            failure != null
                                    && Problems.unwrap(failure) instanceof Refusal refusal
                                    && refusal.kind() == Kind.FORBIDDEN));
        }
        caller.requireAdministrator("sign in without a subscriber's or a publisher's token");
        return CompletableFuture.completedFuture(new Identity("administrator", "Administrator", false));
    }
}
