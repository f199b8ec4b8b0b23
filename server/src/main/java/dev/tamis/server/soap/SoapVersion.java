package dev.tamis.server.soap;

import dev.tamis.broker.json.MediaTypes;
import dev.tamis.engine.read.XmlElement;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The two versions of SOAP, with their HTTP bindings. Stored by name. */
enum SoapVersion {
    V1_1("http://schemas.xmlsoap.org/soap/envelope/", "text/xml"),
    V1_2("http://www.w3.org/2003/05/soap-envelope", "application/soap+xml");

    final String namespace;
    final String mediaType;

    SoapVersion(String namespace, String mediaType) {
        this.namespace = namespace;
        this.mediaType = mediaType;
    }

    static Optional<SoapVersion> withNamespace(String namespace) {
        return Stream.of(values())
                .filter(version -> version.namespace.equals(namespace))
                .findFirst();
    }

    static Optional<SoapVersion> withMediaType(String contentType) {
        String essence = MediaTypes.essence(contentType);
        return Stream.of(values())
                .filter(version -> version.mediaType.equals(essence))
                .findFirst();
    }

    /** Returns whether a header block is addressed to its last receiver, who must refuse it if it is unknown. */
    boolean obliges(XmlElement block) {
        Set<String> ours = this == V1_1
                ? Set.of("", "http://schemas.xmlsoap.org/soap/actor/next")
                : Set.of("", namespace + "/role/next", namespace + "/role/ultimateReceiver");
        return block.flag(namespace, "mustUnderstand")
                && ours.contains(block.attribute(namespace, this == V1_1 ? "actor" : "role")
                        .orElse(""));
    }

    /** Returns the HTTP headers of a message. The action is a URI in ASCII. */
    Map<String, String> headers(String action) {
        String type = mediaType + "; charset=utf-8";
        return this == V1_1
                ? Map.of("Content-Type", type, "SOAPAction", '"' + action + '"')
                : Map.of("Content-Type", type + "; action=\"" + action + '"');
    }
}
