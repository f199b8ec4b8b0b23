package dev.tamis.server.routes;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.MailCarrier.Link;
import dev.tamis.broker.delivery.MailLinks;
import dev.tamis.broker.delivery.MailLinks.Recipient;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Endpoint;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Problems;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.unbescape.html.HtmlEscape;

/**
 * The pages behind the links in emails. Scanners fetch every link that they see, so a GET only shows a button. The POST
 * acts, whether it comes from that button or from a mail reader, as in RFC 8058.
 */
public final class MailLinkRoutes {
    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">
            <meta name="color-scheme" content="light dark">
            <title>%1$s</title>
            </head>
            <body style="font:17px/1.5 system-ui,sans-serif;max-width:32em;margin:4em auto;padding:0 1em;overflow-wrap:anywhere">
            <h1>%1$s</h1>
            <p>%2$s</p>
            %3$s</body>
            </html>
            """;

    private static final String FORM = """
            <form method="post"><button style="font:inherit;padding:.4em 1.2em">%s</button></form>
            """;

    private final MailLinks links;

    public MailLinkRoutes(MailLinks links) {
        this.links = links;
    }

    public void mount(Api api) {
        mount(
                api,
                Link.CONFIRM,
                "Confirm",
                "Send the notifications of %s to %s?",
                "Confirmed",
                "The notifications of %s now go to %s.");
        mount(
                api,
                Link.UNSUBSCRIBE,
                "Unsubscribe",
                "Stop sending the notifications of %s to %s?",
                "Unsubscribed",
                "The notifications of %s no longer go to %s.");
    }

    private void mount(Api api, Link link, String action, String question, String done, String outcome) {
        Endpoint ask = exchange ->
                answer(exchange, links.inspect(link, exchange.path("key")), action, question, FORM.formatted(action));
        Endpoint act = exchange -> answer(exchange, links.follow(link, exchange.path("key")), done, outcome, "");
        api.open(link.path() + ":key", Map.of(HttpMethod.GET, ask, HttpMethod.POST, Endpoint.takingAny(act)));
    }

    private static Future<Void> answer(
            Exchange exchange, CompletableFuture<Recipient> found, String title, String sentence, String form) {
        return exchange.await(found)
                .compose(
                        recipient -> page(
                                exchange,
                                200,
                                title,
                                sentence.formatted("\"" + recipient.subscriber() + "\"", recipient.address()),
                                form),
                        failure -> refuse(exchange, failure));
    }

    /** A person reads this, so it is a page and not a problem document. */
    private static Future<Void> refuse(Exchange exchange, Throwable failure) {
        if (Problems.unwrap(failure) instanceof Refusal refusal && refusal.kind() != Kind.UNAVAILABLE) {
            int status = refusal.kind() == Kind.CONFLICT ? 409 : 404;
            return page(exchange, status, "Nothing was changed", "Sorry, " + refusal.detail() + ".", "");
        }
        return Future.failedFuture(failure);
    }

    private static Future<Void> page(Exchange exchange, int status, String title, String text, String form) {
        return exchange.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/html; charset=utf-8")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader(
                        "Content-Security-Policy",
                        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
                .end(PAGE.formatted(title, HtmlEscape.escapeHtml4Xml(text), form));
    }
}
