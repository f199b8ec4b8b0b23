package dev.tamis.server.soap;

import dev.tamis.broker.delivery.Post;
import dev.tamis.engine.read.XmlElement;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.xml.namespace.QName;

/** A request's envelope, which knows how to answer in kind. */
record Envelope(SoapVersion soap, Addressing addressing, List<XmlElement> headers, List<XmlElement> body) {
    /** Stands in for a request that has not been read, or could not be. */
    static Envelope unread(String contentType, Protocol protocol) {
        return new Envelope(
                SoapVersion.withMediaType(contentType).orElse(SoapVersion.V1_1),
                protocol.addressing,
                List.of(),
                List.of());
    }

    static Envelope of(XmlElement root, Protocol protocol) {
        SoapVersion soap = SoapVersion.withNamespace(root.namespace())
                .filter(version -> root.localName().equals("Envelope"))
                .orElseThrow(() -> new Fault(
                        Fault.Code.VERSION_MISMATCH, "expected an Envelope of SOAP 1.1 or 1.2, not " + root.name()));
        List<XmlElement> headers =
                root.child("Header").map(XmlElement::children).orElse(List.of());
        return new Envelope(
                soap,
                Addressing.usedBy(headers).orElse(protocol.addressing),
                headers,
                root.child("Body").map(XmlElement::children).orElse(List.of()));
    }

    /** Returns the element that says what to do, or throws if the envelope asks for more than the broker can do. */
    XmlElement operation(Protocol protocol) {
        for (XmlElement block : headers) {
            if (soap.obliges(block)
                    && !isAddressing(block)
                    && !block.namespace().equals(protocol.namespace)) {
                throw new Fault(Fault.Code.MUST_UNDERSTAND, "the header " + block.name() + " is not understood");
            }
        }
        for (String name : List.of("ReplyTo", "FaultTo")) {
            if (reference(name).filter(to -> !addressing.reserves(to.address())).isPresent()) {
                throw addressing.fault(
                        addressing == Addressing.V2005 ? "InvalidAddressingHeader" : "InvalidMessageInformationHeader",
                        name + " must be anonymous: the broker answers in the HTTP response");
            }
        }
        if (body.size() != 1) {
            throw Fault.sender("the Body must hold one element, not " + body.size());
        }
        if (!body.get(0).namespace().equals(protocol.namespace)) {
            throw unsupported();
        }
        return body.get(0);
    }

    Fault unsupported() {
        return addressing.fault(
                "ActionNotSupported",
                "this endpoint has no operation " + body.get(0).name());
    }

    Optional<XmlElement> header(String namespace, String localName) {
        QName wanted = new QName(namespace, localName);
        return headers.stream().filter(block -> block.name().equals(wanted)).findFirst();
    }

    Post reply(SoapMessage message) {
        return seal(message, reference("ReplyTo").map(Reference::parameters).orElse(Xml.NONE));
    }

    /** The fault may be about ReplyTo itself, so that is not read again. */
    Post refuse(Fault fault) {
        return seal(fault.message(soap, addressing), Xml.NONE);
    }

    private Post seal(SoapMessage message, Xml parameters) {
        Xml relation = header(addressing.namespace, "MessageID")
                .map(id -> Xml.element("wsa:RelatesTo", id.text()))
                .orElse(Xml.NONE);
        return message.seal(
                soap, addressing, UUID.randomUUID(), new Reference(addressing.anonymous, parameters), relation);
    }

    private Optional<Reference> reference(String header) {
        return header(addressing.namespace, header).map(element -> Reference.of(element, Fault::sender));
    }

    private static boolean isAddressing(XmlElement block) {
        return Addressing.withNamespace(block.namespace()).isPresent();
    }
}
