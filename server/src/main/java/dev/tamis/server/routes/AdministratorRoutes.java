package dev.tamis.server.routes;

import dev.tamis.broker.local.Administration;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import java.util.function.Consumer;

/** The administrator's own token. */
public final class AdministratorRoutes {
    private final Administration administration;
    private final Consumer<String> keeper;

    public AdministratorRoutes(Administration administration, Consumer<String> keeper) {
        this.administration = administration;
        this.keeper = keeper;
    }

    public void mount(Api api) {
        api.route("/v1/admin/token", Map.of(HttpMethod.POST, this::replaceToken));
    }

    private Future<Void> replaceToken(Exchange exchange) {
        return exchange.token(administration.replaceToken(exchange.caller(), keeper));
    }
}
