package dev.tamis.server.soap;

import dev.tamis.broker.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * How a subscriber wants to be spoken to. The broker keeps it with the sink.
 *
 * @param manager the address of the subscription itself
 * @param wrapped whether a message goes inside a Notify
 * @param topic the topic that it subscribed to, or empty
 */
record Style(
        Protocol protocol,
        SoapVersion soap,
        Addressing addressing,
        String manager,
        boolean wrapped,
        String topic,
        Xml parameters,
        Xml endParameters) {
    static Style parse(String json) {
        Map<String, String> members = Json.readStringsByKey(json);
        UnaryOperator<String> text = key -> members.getOrDefault(key, "");
        return new Style(
                Protocol.valueOf(text.apply("protocol")),
                SoapVersion.valueOf(text.apply("soap")),
                Addressing.valueOf(text.apply("addressing")),
                text.apply("manager"),
                Boolean.parseBoolean(text.apply("wrapped")),
                text.apply("topic"),
                new Xml(text.apply("parameters")),
                new Xml(text.apply("endParameters")));
    }

    String json() {
        Map<String, String> members = Map.of(
                "protocol", protocol.name(),
                "soap", soap.name(),
                "addressing", addressing.name(),
                "manager", manager,
                "wrapped", Boolean.toString(wrapped),
                "topic", topic,
                "parameters", parameters.markup(),
                "endParameters", endParameters.markup());
        return Json.text(members);
    }

    /** Returns the content of a reference to the subscription. Clients of 2004 look for an identifier in it. */
    Xml managerReference(String id) {
        String binding = Xml.attribute("xmlns:wsa", addressing.namespace);
        Xml address = Xml.element("wsa:Address" + binding, manager);
        Xml identifier = Xml.element("wsa:ReferenceParameters" + binding, Xml.element(protocol.tag("Identifier"), id));
        return protocol == Protocol.EVENTING_2004 ? Xml.all(List.of(address, identifier)) : address;
    }
}
