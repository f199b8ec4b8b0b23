package dev.tamis.server.soap;

import dev.tamis.engine.read.XmlElement;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An endpoint reference that a client gave.
 *
 * @param parameters the header blocks that every message to it carries
 */
record Reference(String address, Xml parameters) {
    private static final int PARAMETER_CHARACTERS = 16 << 10;
    private static final String MARK = "IsReferenceParameter";

    /** Throws what {@code unusable} makes of the cause. */
    static Reference of(XmlElement reference, Function<String, Fault> unusable) {
        Addressing addressing = Addressing.usedBy(reference.children()).orElse(Addressing.V2005);
        String address = reference
                .child(addressing.namespace, "Address")
                .orElseThrow(() -> unusable.apply(reference.localName() + " has no wsa:Address"))
                .text();
        StringBuilder parameters = new StringBuilder();
        for (String list : List.of("ReferenceProperties", "ReferenceParameters")) {
            for (XmlElement parameter : reference
                    .child(addressing.namespace, list)
                    .map(XmlElement::children)
                    .orElse(List.of())) {
                parameters.append(addressing == Addressing.V2005 ? marked(parameter) : Xml.of(parameter));
                if (parameters.length() > PARAMETER_CHARACTERS) {
                    throw unusable.apply("reference parameters have at most " + PARAMETER_CHARACTERS + " characters");
                }
            }
        }
        return new Reference(address, new Xml(parameters.toString()));
    }

    /** Reads one that the broker is to post to. */
    static Reference ofSink(XmlElement reference, Function<String, Fault> unusable) {
        Reference sink = of(reference, unusable);
        if (Stream.of(Addressing.values()).anyMatch(version -> version.reserves(sink.address))) {
            throw unusable.apply(reference.localName() + " must have an address that the broker can post to");
        }
        return sink;
    }

    private static Xml marked(XmlElement parameter) {
        String markup = Xml.of(parameter).markup();
        if (parameter.attribute(Addressing.V2005.namespace, MARK).isPresent()) {
            return new Xml(markup);
        }
        String prefix = "wsa";
        while (parameter.namespaces().containsKey(prefix)) {
            prefix += "_";
        }
        // A copy escapes every other '>'.
        int tagEnd = markup.indexOf('>');
        return new Xml(markup.substring(0, tagEnd)
                + Xml.attribute("xmlns:" + prefix, Addressing.V2005.namespace)
                + Xml.attribute(prefix + ":" + MARK, "true")
                + markup.substring(tagEnd));
    }
}
