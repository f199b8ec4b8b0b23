package dev.tamis.server.soap;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.registry.Sinks;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.read.XmlElement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.xml.namespace.QName;

/** The operations of WS-Eventing, in the submission of 2004 or the recommendation of 2011. */
final class Eventing {
    /** The schema of 2004 has no way to say "never". */
    private static final Duration UNASKED = Duration.ofDays(365);

    private static final String NEVER = "PT0S";

    private final Sinks sinks;
    private final Protocol protocol;
    private final boolean older;

    Eventing(Sinks sinks, Protocol protocol) {
        this.sinks = sinks;
        this.protocol = protocol;
        this.older = protocol == Protocol.EVENTING_2004;
    }

    CompletableFuture<SoapMessage> answer(SoapRequest request) {
        return switch (request.operation().localName()) {
            case "Subscribe" -> subscribe(request.withNewId());
            case "Renew" -> renew(request);
            case "GetStatus" ->
                managing(request, sinks.expiry(request.caller(), request.subscriber(), request.id()))
                        .thenApply(expiry -> protocol.message(
                                "GetStatusResponse",
                                granted(expiry.map(until -> new Expiration(until, false)), sinks.now())));
            case "Unsubscribe" ->
                managing(request, sinks.close(request.caller(), request.subscriber(), request.id()))
                        .thenApply(closed -> older
                                ? new SoapMessage(protocol.action("UnsubscribeResponse"), Xml.NONE)
                                : protocol.message("UnsubscribeResponse"));
            default -> throw request.envelope().unsupported();
        };
    }

    private CompletableFuture<SoapMessage> subscribe(SoapRequest request) {
        XmlElement subscribe = request.operation();
        Instant now = sinks.now();
        Function<String, Fault> unusable = reason -> fault(older ? "InvalidMessage" : "UnusableEPR", reason);
        XmlElement notifyTo = notifyTo(subscribe);
        Reference to = Reference.ofSink(notifyTo, unusable);
        Optional<Reference> endTo = subscribe.child("EndTo").map(end -> Reference.ofSink(end, unusable));
        Style style = new Style(
                protocol,
                request.envelope().soap(),
                Addressing.usedBy(notifyTo.children()).orElseThrow(),
                request.manager(),
                isWrapped(subscribe),
                "",
                to.parameters(),
                endTo.map(Reference::parameters).orElse(Xml.NONE));
        Definition condition = condition(request);
        Optional<Expiration> lease = lease(subscribe, now);
        return SoapRequest.faulting(
                        sinks.open(
                                request.caller(),
                                request.sink(style, to, endTo),
                                condition,
                                lease.map(Expiration::until)),
                        Map.of(
                                Kind.UNPROCESSABLE,
                                unusable,
                                Kind.MALFORMED,
                                this::badFilter,
                                Kind.CONFLICT,
                                this::unable))
                .thenApply(opened -> protocol.message(
                        "SubscribeResponse",
                        Xml.element("wse:SubscriptionManager", style.managerReference(request.id())),
                        granted(lease, now)));
    }

    private CompletableFuture<SoapMessage> renew(SoapRequest request) {
        Instant now = sinks.now();
        Optional<Expiration> lease = lease(request.operation(), now);
        CompletableFuture<Void> renewed =
                sinks.renew(request.caller(), request.subscriber(), request.id(), lease.map(Expiration::until));
        Function<String, Fault> unable = reason -> fault(Fault.Code.RECEIVER, "UnableToRenew", reason);
        return (older
                        ? SoapRequest.faulting(renewed, Map.of(Kind.NOT_FOUND, unable, Kind.CONFLICT, unable))
                        : managing(request, renewed))
                .thenApply(done -> protocol.message("RenewResponse", granted(lease, now)));
    }

    private <T> CompletableFuture<T> managing(SoapRequest request, CompletableFuture<T> result) {
        return SoapRequest.faulting(
                result,
                Map.of(
                        Kind.NOT_FOUND,
                        reason -> older
                                ? request.envelope().addressing().fault("DestinationUnreachable", reason)
                                : fault("UnknownSubscription", reason)));
    }

    private XmlElement notifyTo(XmlElement subscribe) {
        Optional<XmlElement> delivery = subscribe.child("Delivery");
        String push = protocol.namespace + "/DeliveryModes/Push";
        if (older
                && !delivery.flatMap(given -> given.attribute("", "Mode"))
                        .orElse(push)
                        .equals(push)) {
            throw fault("DeliveryModeRequestedUnavailable", "the only delivery mode is Push")
                    .withDetail(Xml.element(protocol.tag("SupportedDeliveryMode"), push));
        }
        return delivery.flatMap(given -> given.child("NotifyTo"))
                .orElseThrow(() -> fault(
                        older ? "InvalidMessage" : "NoDeliveryMechanismEstablished",
                        "Subscribe needs Delivery/NotifyTo"));
    }

    private boolean isWrapped(XmlElement subscribe) {
        String unwrap = protocol.namespace + "/DeliveryFormats/Unwrap";
        String wrap = protocol.namespace + "/DeliveryFormats/Wrap";
        String format = subscribe
                .child("Format")
                .flatMap(given -> given.attribute("", "Name"))
                .orElse(unwrap);
        if (!older && !format.equals(wrap) && !format.equals(unwrap)) {
            String tag = protocol.tag("SupportedDeliveryFormat");
            throw fault("DeliveryFormatRequestedUnavailable", "the formats are Unwrap and Wrap")
                    .withDetail(Xml.all(List.of(Xml.element(tag, unwrap), Xml.element(tag, wrap))));
        }
        return !older && format.equals(wrap);
    }

    /** A filter of another specification, such as WS-Management's, is refused: ignoring it would deliver everything. */
    private Definition condition(SoapRequest request) {
        List<XmlElement> filters = request.operation().children().stream()
                .filter(child -> child.localName().equals("Filter"))
                .toList();
        if (filters.isEmpty()) {
            return Filters.ANY_XML;
        }
        XmlElement filter = filters.get(0);
        String xpath = older ? Filters.XPATH : protocol.namespace + "/Dialects/XPath10";
        String dialect = filter.attribute("", "Dialect").orElse(xpath);
        if (filters.size() > 1
                || !filter.namespace().equals(protocol.namespace)
                || !List.of(xpath, Filters.XPATH).contains(dialect)) {
            throw fault("FilteringRequestedUnavailable", "the only filter is one wse:Filter in XPath 1.0")
                    .withDetail(Xml.element(protocol.tag("SupportedDialect"), xpath));
        }
        try {
            return older ? Filters.fromEnvelope(filter, request.envelope().soap()) : Filters.fromDocument(filter);
        } catch (Refusal e) {
            throw badFilter(e.detail());
        }
    }

    /** Returns nothing for a subscription that never expires. */
    private Optional<Expiration> lease(XmlElement operation, Instant now) {
        Optional<XmlElement> expires = operation.child("Expires");
        if (expires.isEmpty()) {
            return older ? Optional.of(new Expiration(now.plus(UNASKED), true)) : Optional.empty();
        }
        Supplier<Fault> invalid = () -> fault(
                older ? "InvalidExpirationTime" : "UnsupportedExpirationValue",
                "Expires must be a duration or a time, and end between now and the year 9999");
        Expiration asked = Expiration.parse(expires.get().text(), now).orElseThrow(invalid);
        if (asked.isPossible(now)) {
            return Optional.of(asked);
        } else if (!older && asked.relative() && asked.until().equals(now)) {
            return Optional.empty();
        } else if (!older && expires.get().flag("", "BestEffort")) {
            return Optional.of(new Expiration(
                    asked.until().isAfter(now) ? Expiration.LATEST : now.plusSeconds(1), asked.relative()));
        }
        throw invalid.get();
    }

    private Xml granted(Optional<Expiration> lease, Instant now) {
        Optional<String> text = lease.map(given -> given.text(now));
        return older
                ? text.map(expires -> Xml.element("wse:Expires", expires)).orElse(Xml.NONE)
                : Xml.element("wse:GrantedExpires", text.orElse(NEVER));
    }

    private Fault badFilter(String reason) {
        return fault(older ? "InvalidMessage" : "CannotProcessFilter", reason);
    }

    private Fault unable(String reason) {
        return older ? fault(Fault.Code.RECEIVER, "EventSourceUnableToProcess", reason) : Fault.sender(reason);
    }

    private Fault fault(String subcode, String reason) {
        return fault(Fault.Code.SENDER, subcode, reason);
    }

    private Fault fault(Fault.Code code, String subcode, String reason) {
        Fault fault = new Fault(code, reason).withSubcode(new QName(protocol.namespace, subcode));
        return older ? fault : fault.withAction(protocol.action("fault"));
    }
}
