package dev.tamis.server.soap;

import dev.tamis.engine.read.XmlElement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.namespace.QName;

/** The two versions of WS-Addressing. Either goes with any protocol, as the client chooses. Stored by name. */
enum Addressing {
    V2004("http://schemas.xmlsoap.org/ws/2004/08/addressing", "/role/anonymous"),
    V2005("http://www.w3.org/2005/08/addressing", "/anonymous");

    final String namespace;

    /** The address that stands for the HTTP response. */
    final String anonymous;

    Addressing(String namespace, String anonymous) {
        this.namespace = namespace;
        this.anonymous = namespace + anonymous;
    }

    /** Returns the version of the first of these elements that belongs to one. */
    static Optional<Addressing> usedBy(List<XmlElement> elements) {
        return elements.stream()
                .flatMap(element -> withNamespace(element.namespace()).stream())
                .findFirst();
    }

    static Optional<Addressing> withNamespace(String namespace) {
        return Stream.of(values())
                .filter(version -> version.namespace.equals(namespace))
                .findFirst();
    }

    /** Returns whether an address is one of those that name no endpoint. */
    boolean reserves(String address) {
        return address.startsWith(namespace + "/");
    }

    Fault fault(String subcode, String reason) {
        return Fault.sender(reason).withSubcode(new QName(namespace, subcode)).withAction(namespace + "/fault");
    }
}
