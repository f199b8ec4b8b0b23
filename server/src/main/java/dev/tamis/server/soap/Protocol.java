package dev.tamis.server.soap;

import dev.tamis.broker.Refusal.Kind;
import java.util.Locale;
import java.util.stream.Stream;

/** The protocols that are served, each at {@code /soap/KEY}. Stored by name. */
enum Protocol {
    EVENTING_2004("http://schemas.xmlsoap.org/ws/2004/08/eventing", "wse", Addressing.V2004),
    EVENTING_2011("http://www.w3.org/2011/03/ws-evt", "wse", Addressing.V2005),
    NOTIFICATION("http://docs.oasis-open.org/wsn/b-2", "wsnt", Addressing.V2005);

    /** The namespace of WS-BaseNotification's operations, as opposed to its elements. */
    static final String NOTIFICATION_WSDL = "http://docs.oasis-open.org/wsn/bw-2";

    final String namespace;
    final String prefix;

    /** The version that its specification uses. */
    final Addressing addressing;

    Protocol(String namespace, String prefix, Addressing addressing) {
        this.namespace = namespace;
        this.prefix = prefix;
        this.addressing = addressing;
    }

    static Protocol withKey(String key) {
        return Stream.of(values())
                .filter(protocol -> protocol.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Kind.NOT_FOUND.because(
                        "the SOAP endpoints are /soap/eventing-2004, /soap/eventing-2011 and /soap/notification"));
    }

    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the tag of an element that declares this protocol's prefix, for itself and its content. */
    String tag(String localName) {
        return prefix + ":" + localName + Xml.attribute("xmlns:" + prefix, namespace);
    }

    /** Returns the action of a message, which is named by its element, as in "Renew" or "RenewResponse". */
    String action(String message) {
        if (this != NOTIFICATION) {
            return namespace + "/" + message;
        }
        if (message.equals("Notify")) {
            return NOTIFICATION_WSDL + "/NotificationConsumer/Notify";
        }
        return NOTIFICATION_WSDL
                + (message.startsWith("Subscribe") ? "/NotificationProducer/" : "/SubscriptionManager/")
                + (message.endsWith("Response") ? message : message + "Request");
    }

    SoapMessage message(String localName, Xml... content) {
        return new SoapMessage(action(localName), Xml.element(tag(localName), content));
    }
}
