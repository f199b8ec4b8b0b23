package dev.tamis.server.routes;

import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;

/**
 * Agrees to be the target of a CloudEvents webhook, which senders such as Azure Event Grid ask before they deliver. The
 * answer needs no token and grants nothing: each event needs one.
 */
final class WebhookHandshake implements Handler<RoutingContext> {
    @Override
    public void handle(RoutingContext context) {
        String origin = context.request().getHeader("WebHook-Request-Origin");
        if (origin == null) {
            context.next();
            return;
        }
        context.response()
                .putHeader("WebHook-Allowed-Origin", origin)
                .putHeader("WebHook-Allowed-Rate", "*")
                .putHeader("Allow", "GET, OPTIONS, POST")
                .end();
    }
}
