package dev.tamis.server.soap;

import dev.tamis.broker.delivery.Post;
import java.util.UUID;

/** What the broker says in one envelope. */
record SoapMessage(String action, Xml body) {
    /** Puts it in an envelope, which binds the prefixes {@code s} and {@code wsa}, and no default namespace. */
    Post seal(SoapVersion soap, Addressing addressing, UUID id, Reference to, Xml otherHeaders) {
        Xml envelope = Xml.element(
                "s:Envelope" + Xml.attribute("xmlns:s", soap.namespace)
                        + Xml.attribute("xmlns:wsa", addressing.namespace),
                Xml.element(
                        "s:Header",
                        Xml.element("wsa:Action", action),
                        Xml.element("wsa:MessageID", "urn:uuid:" + id),
                        Xml.element("wsa:To", to.address()),
                        to.parameters(),
                        otherHeaders),
                Xml.element("s:Body", body));
        return new Post(soap.headers(action), envelope.bytes());
    }
}
