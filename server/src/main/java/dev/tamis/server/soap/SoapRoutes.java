package dev.tamis.server.soap;

import static dev.tamis.server.http.Endpoint.takingAny;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.json.MediaTypes;
import dev.tamis.broker.local.Broker;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Problems;
import dev.tamis.server.http.RequestTracker;
import dev.tamis.server.routes.PublishRequest;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SOAP endpoints. They check tokens and queries themselves, since they also take HTTP Basic and refuse with faults. */
public final class SoapRoutes {
    private static final int REQUEST_BYTES = 1 << 20;

    /** Refusals that SOAP's own statuses would hide from proxies and from a client's HTTP layer. */
    private static final Set<Kind> OF_HTTP = Set.of(
            Kind.UNAUTHENTICATED, Kind.FORBIDDEN, Kind.TOO_LARGE, Kind.UNSUPPORTED, Kind.TOO_MANY, Kind.UNAVAILABLE);

    private final Broker broker;
    private final RequestTracker traffic;
    private final int notifyBytes;
    private final @Nullable String publicUrl;

    /** Without a public URL, the broker is where each request's {@code Host} says. */
    public SoapRoutes(Broker broker, RequestTracker traffic, int messageBytes, @Nullable String publicUrl) {
        this.broker = broker;
        this.traffic = traffic;
        this.notifyBytes = (int) Math.min(Integer.MAX_VALUE, (long) messageBytes + REQUEST_BYTES);
        this.publicUrl = publicUrl;
    }

    public void mount(Api api) {
        broker.sinks().attach(new Pushes());
        api.open(
                "/soap/:protocol",
                Map.of(
                        HttpMethod.GET,
                        this::describe,
                        HttpMethod.POST,
                        takingAny(exchange -> new Call(exchange, false).answer())));
        api.open(
                "/soap/:protocol/:name/:id",
                Map.of(HttpMethod.POST, takingAny(exchange -> new Call(exchange, true).answer())));
    }

    private Future<Void> describe(Exchange exchange) {
        Protocol protocol = Protocol.withKey(exchange.path("protocol"));
        return exchange.response()
                .putHeader("Content-Type", "text/xml; charset=utf-8")
                .end(new Wsdl(protocol).describe(endpoint(exchange, protocol)) + "\n");
    }

    private String endpoint(Exchange exchange, Protocol protocol) {
        return (publicUrl == null ? exchange.origin() : publicUrl) + "/soap/" + protocol.key();
    }

    /** One request, from its token to its answer. */
    private final class Call {
        private final Exchange exchange;
        private final boolean atManager;
        private final Protocol protocol;
        private final String contentType;
        private final BaseNotification notification = new BaseNotification(broker.sinks());
        private Envelope envelope;

        Call(Exchange exchange, boolean atManager) {
            this.exchange = exchange;
            this.atManager = atManager;
            protocol = Protocol.withKey(exchange.path("protocol"));
            contentType = exchange.header("Content-Type").orElse("");
            envelope = Envelope.unread(contentType, protocol);
        }

        Future<Void> answer() {
            return Future.succeededFuture()
                    .compose(begun -> exchange.await(broker.authenticate(token())))
                    .compose(this::read)
                    // The token may have been replaced while the body came.
                    .compose(operation ->
                            exchange.await(broker.authenticate(token())).compose(caller -> perform(caller, operation)))
                    .recover(this::refuse);
        }

        /** A browser repeats Basic credentials for any page's form, but no form can send SOAP's media types. */
        private String token() {
            traffic.requireRunning();
            String[] credentials =
                    exchange.header("Authorization").orElse("").strip().split(" +", 2);
            if (credentials.length == 2 && credentials[0].equalsIgnoreCase("Bearer")) {
                return credentials[1];
            }
            if (credentials.length == 2
                    && credentials[0].equalsIgnoreCase("Basic")
                    && SoapVersion.withMediaType(contentType).isPresent()) {
                try {
                    String pair = new String(Base64.getDecoder().decode(credentials[1]), StandardCharsets.UTF_8);
                    return pair.substring(pair.indexOf(':') + 1);
                } catch (IllegalArgumentException e) {
                    throw Kind.UNAUTHENTICATED.because("the credentials of HTTP Basic are not Base64");
                }
            }
            throw Kind.UNAUTHENTICATED.because("send a token as 'Authorization: Bearer TOKEN', or with SOAP's"
                    + " Content-Type as the password of HTTP Basic");
        }

        private Future<XmlElement> read(Caller caller) {
            broker.tenants().admitRequest(caller);
            boolean mayNotify = protocol == Protocol.NOTIFICATION
                    && !(caller instanceof Caller.Subscriber || caller instanceof Caller.Group);
            Charset charset = MediaTypes.charset(contentType);
            return exchange.body(mayNotify ? notifyBytes : REQUEST_BYTES)
                    .compose(body -> exchange.render(
                            body.length, () -> Trees.ofRequest(new Payload(body, charset, Map.of(), Set.of()))))
                    .map(root -> {
                        envelope = Envelope.of(root, protocol);
                        return envelope.operation(protocol);
                    });
        }

        private Future<Void> perform(Caller caller, XmlElement operation) {
            if (protocol == Protocol.NOTIFICATION && operation.localName().equals("Notify")) {
                return publish(caller, operation);
            }
            if (atManager) {
                exchange.query().allowOnly(List.of("wsdl"));
            }
            String own =
                    caller instanceof Caller.Subscriber holder ? holder.name() : SubscriptionEntry.DEFAULT_SUBSCRIBER;
            SoapRequest request = new SoapRequest(
                    caller,
                    envelope,
                    operation,
                    endpoint(exchange, protocol),
                    atManager
                            ? exchange.path("name")
                            : exchange.query()
                                    .allowOnly(List.of("subscriber", "wsdl"))
                                    .one("subscriber")
                                    .orElse(own),
                    atManager
                            ? exchange.path("id")
                            : envelope.header(protocol.namespace, "Identifier")
                                    .map(XmlElement::text)
                                    .orElse(""));
            // Restating a long filter is too much for the event loop.
            return exchange.render(
                            operation.size() * 16L,
                            () -> protocol == Protocol.NOTIFICATION
                                    ? notification.answer(request)
                                    : new Eventing(broker.sinks(), protocol).answer(request))
                    .compose(exchange::await)
                    .compose(message -> send(200, envelope.reply(message)));
        }

        private Future<Void> publish(Caller caller, XmlElement notify) {
            caller.requirePublisher();
            exchange.query().allowOnly(List.of("topic", "pattern", "keyBy"));
            PublishRequest request = PublishRequest.of(exchange);
            return exchange.render(notify.size(), () -> request.with(notification.messagesOf(notify)))
                    .compose(publication -> exchange.await(broker.messages().publish(caller, publication)))
                    .compose(stored -> exchange.response().setStatusCode(202).end());
        }

        private Future<Void> refuse(Throwable failure) {
            Throwable cause = Problems.unwrap(failure);
            if (cause instanceof Fault fault) {
                return send(fault.status(envelope.soap()), envelope.refuse(fault));
            }
            if (!(cause instanceof Refusal refusal)) {
                return Future.failedFuture(failure);
            }
            boolean passing = refusal.kind() == Kind.TOO_MANY || refusal.kind() == Kind.UNAVAILABLE;
            if (passing) {
                long seconds = Math.max(1, refusal.retryAfter().plusMillis(999).toSeconds());
                exchange.response().putHeader("Retry-After", Long.toString(seconds));
            } else if (refusal.kind() == Kind.UNAUTHENTICATED) {
                exchange.response()
                        .headers()
                        .add("WWW-Authenticate", "Basic realm=\"Tamis\"")
                        .add("WWW-Authenticate", "Bearer");
            }
            Fault fault = new Fault(passing ? Fault.Code.RECEIVER : Fault.Code.SENDER, refusal.detail());
            return send(
                    OF_HTTP.contains(refusal.kind()) ? Problems.status(refusal.kind()) : fault.status(envelope.soap()),
                    envelope.refuse(fault));
        }

        private Future<Void> send(int status, Post answer) {
            return exchange.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", envelope.soap().mediaType + "; charset=utf-8")
                    .end(Buffer.buffer(answer.body()));
        }
    }
}
