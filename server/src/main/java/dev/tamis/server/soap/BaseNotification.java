package dev.tamis.server.soap;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.registry.Sinks;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.XmlElement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;

/** The operations of WS-BaseNotification 1.3. */
final class BaseNotification {
    private static final Protocol PROTOCOL = Protocol.NOTIFICATION;
    private static final String BASE_FAULTS = "http://docs.oasis-open.org/wsrf/bf-2";
    private static final String RESOURCES = "http://docs.oasis-open.org/wsrf/r-2";

    private final Sinks sinks;

    BaseNotification(Sinks sinks) {
        this.sinks = sinks;
    }

    CompletableFuture<SoapMessage> answer(SoapRequest request) {
        return switch (request.operation().localName()) {
            case "Subscribe" -> subscribe(request.withNewId());
            case "Renew" -> renew(request);
            case "Unsubscribe" ->
                managing(sinks.close(request.caller(), request.subscriber(), request.id()))
                        .thenApply(closed -> PROTOCOL.message("UnsubscribeResponse"));
            default -> throw request.envelope().unsupported();
        };
    }

    /** Returns the messages of a Notify, each with its topic. */
    List<Payload> messagesOf(XmlElement notify) {
        List<Payload> messages = new ArrayList<>();
        for (XmlElement holder : notify.children()) {
            if (holder.name().equals(new QName(PROTOCOL.namespace, "NotificationMessage"))) {
                List<XmlElement> content =
                        holder.child("Message").map(XmlElement::children).orElse(List.of());
                if (content.size() != 1) {
                    throw Fault.sender(
                            "NotificationMessage " + (messages.size() + 1) + " needs a Message that holds one element");
                }
                Set<String> topics =
                        holder.child("Topic").map(this::topic).map(Set::of).orElse(Set.of());
                messages.add(new Payload(content.get(0).document(), null, Map.of(), topics));
            }
        }
        if (messages.isEmpty()) {
            throw Fault.sender("Notify needs a NotificationMessage");
        }
        return messages;
    }

    private CompletableFuture<SoapMessage> subscribe(SoapRequest request) {
        XmlElement subscribe = request.operation();
        Instant now = sinks.now();
        Function<String, Fault> failed = reason -> fault("SubscribeCreationFailedFault", reason);
        Function<String, Fault> invalid = reason -> fault("InvalidMessageContentExpressionFault", reason);
        XmlElement consumer = subscribe
                .child("ConsumerReference")
                .orElseThrow(() -> failed.apply("Subscribe needs a ConsumerReference"));
        Reference to = Reference.ofSink(consumer, failed);
        List<String> topics = new ArrayList<>();
        List<XmlElement> contents = new ArrayList<>();
        for (XmlElement filter :
                subscribe.child("Filter").map(XmlElement::children).orElse(List.of())) {
            switch (filter.namespace().equals(PROTOCOL.namespace) ? filter.localName() : "") {
                case "TopicExpression" -> topics.add(topic(filter));
                case "MessageContent" -> contents.add(filter);
                default ->
                    throw fault(
                            "InvalidFilterFault",
                            "the filters are TopicExpression and MessageContent, not " + filter.name(),
                            Xml.qualifiedName("wsnt:UnknownFilter", filter.name()));
            }
        }
        Style style = new Style(
                PROTOCOL,
                request.envelope().soap(),
                Addressing.usedBy(consumer.children()).orElseThrow(),
                request.manager(),
                !isRaw(subscribe),
                topics.isEmpty() ? "" : topics.get(0),
                to.parameters(),
                Xml.NONE);
        Definition condition = condition(contents, invalid).withTopics(Set.copyOf(topics));
        Optional<Instant> expires = subscribe
                .child("InitialTerminationTime")
                .flatMap(time -> termination(time, now, "UnacceptableInitialTerminationTimeFault"));
        return SoapRequest.faulting(
                        sinks.open(request.caller(), request.sink(style, to, Optional.empty()), condition, expires),
                        Map.of(Kind.UNPROCESSABLE, failed, Kind.CONFLICT, failed, Kind.MALFORMED, invalid))
                .thenApply(opened -> PROTOCOL.message(
                        "SubscribeResponse",
                        Xml.element("wsnt:SubscriptionReference", style.managerReference(request.id())),
                        Xml.element("wsnt:CurrentTime", now.toString()),
                        terminationTime(expires)));
    }

    private CompletableFuture<SoapMessage> renew(SoapRequest request) {
        Instant now = sinks.now();
        XmlElement time = request.operation()
                .child("TerminationTime")
                .orElseThrow(() -> Fault.sender("Renew needs a TerminationTime"));
        Optional<Instant> expires = termination(time, now, "UnacceptableTerminationTimeFault");
        return managing(sinks.renew(request.caller(), request.subscriber(), request.id(), expires))
                .thenApply(renewed -> PROTOCOL.message(
                        "RenewResponse", terminationTime(expires), Xml.element("wsnt:CurrentTime", now.toString())));
    }

    private CompletableFuture<Void> managing(CompletableFuture<Void> result) {
        String tag = "r:ResourceUnknownFault" + Xml.attribute("xmlns:r", RESOURCES);
        return SoapRequest.faulting(result, Map.of(Kind.NOT_FOUND, reason -> baseFault(tag, reason, List.of())));
    }

    private String topic(XmlElement expression) {
        if (!Topics.hasKnownDialect(expression)) {
            throw fault("TopicExpressionDialectUnknownFault", "the dialects of topics are Simple and Concrete");
        }
        return Topics.read(expression)
                .orElseThrow(() -> fault(
                        "InvalidTopicExpressionFault",
                        "a topic is names joined by '/', with bound prefixes, of at most 1,000 characters"));
    }

    private static Definition condition(List<XmlElement> contents, Function<String, Fault> invalid) {
        if (!contents.stream()
                .allMatch(content ->
                        content.attribute("", "Dialect").orElse(Filters.XPATH).equals(Filters.XPATH))) {
            throw invalid.apply("the only dialect of MessageContent is " + Filters.XPATH);
        }
        try {
            return Filters.fromRootElement(contents);
        } catch (Refusal e) {
            throw invalid.apply(e.detail());
        }
    }

    private boolean isRaw(XmlElement subscribe) {
        List<XmlElement> policies =
                subscribe.child("SubscriptionPolicy").map(XmlElement::children).orElse(List.of());
        for (XmlElement policy : policies) {
            if (!policy.name().equals(new QName(PROTOCOL.namespace, "UseRaw"))) {
                throw fault(
                        "UnrecognizedPolicyRequestFault",
                        "the only policy is UseRaw",
                        Xml.qualifiedName("wsnt:UnrecognizedPolicy", policy.name()));
            }
        }
        return !policies.isEmpty();
    }

    /** Returns nothing for a subscription that never expires. */
    private Optional<Instant> termination(XmlElement time, Instant now, String unacceptable) {
        if (time.flag(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil")) {
            return Optional.empty();
        }
        Expiration lease = Expiration.parse(time.text(), now)
                .filter(asked -> asked.isPossible(now))
                .orElseThrow(() -> fault(
                        unacceptable,
                        time.localName() + " must be nil, a duration or a time, and end between now and the year 9999",
                        Xml.element("wsnt:MinimumTime", now.toString()),
                        Xml.element("wsnt:MaximumTime", Expiration.LATEST.toString())));
        return Optional.of(lease.until());
    }

    private static Xml terminationTime(Optional<Instant> expires) {
        String nil = Xml.attribute("xmlns:xsi", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)
                + Xml.attribute("xsi:nil", "true");
        return expires.map(time -> Xml.element("wsnt:TerminationTime", time.toString()))
                .orElse(Xml.element("wsnt:TerminationTime" + nil));
    }

    private Fault fault(String name, String reason, Xml... more) {
        return baseFault(PROTOCOL.tag(name), reason, List.of(more));
    }

    /** The detail, rather than a subcode, tells these faults apart. */
    private Fault baseFault(String tag, String reason, List<Xml> more) {
        return Fault.sender(reason)
                .withAction("http://docs.oasis-open.org/wsn/fault")
                .withDetail(Xml.element(
                        tag + Xml.attribute("xmlns:bf", BASE_FAULTS),
                        Xml.element("bf:Timestamp", sinks.now().toString()),
                        Xml.element("bf:Description", reason),
                        Xml.all(more)));
    }
}
