package dev.tamis.system.fronts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.XMLConstants;
import javax.xml.namespace.NamespaceContext;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Writes envelopes of SOAP 1.2, and reads any with the JDK's own parser and XPath 1.0. */
final class Soap {
    static final Map<String, String> PREFIXES = Map.of(
            "s", "http://www.w3.org/2003/05/soap-envelope",
            "a4", "http://schemas.xmlsoap.org/ws/2004/08/addressing",
            "a", "http://www.w3.org/2005/08/addressing",
            "e4", "http://schemas.xmlsoap.org/ws/2004/08/eventing",
            "e", "http://www.w3.org/2011/03/ws-evt",
            "n", "http://docs.oasis-open.org/wsn/b-2",
            "w", "urn:weather");

    record Answer(int status, String text) {
        String at(String xpath) {
            assertThat(status).as(text).isEqualTo(200);
            return select(text, xpath);
        }

        /** Returns where the new subscription is managed. */
        String manager() {
            return at("s:Body/*/*/*[local-name() = 'Address']");
        }

        void isFault(int expected, String words) {
            assertThat(select(text, "count(*/*[local-name() = 'Fault'])"))
                    .as(text)
                    .isEqualTo("1");
            assertThat(text).contains(words);
            assertThat(status).as(text).isEqualTo(expected);
        }
    }

    private Soap() {}

    static String envelope(String headers, String body) {
        String bindings = PREFIXES.entrySet().stream()
                .map(binding -> " xmlns:" + binding.getKey() + "='" + binding.getValue() + "'")
                .collect(Collectors.joining());
        return "<s:Envelope%s><s:Header>%s</s:Header><s:Body>%s</s:Body></s:Envelope>"
                .formatted(bindings, headers, body);
    }

    static Answer post(Site site, String token, String url, String envelope) {
        HttpResponse<String> answer =
                site.send(token, "POST " + url, envelope.getBytes(UTF_8), "Content-Type", "application/soap+xml");
        return new Answer(answer.statusCode(), answer.body());
    }

    static Element parse(String xml) {
        try {
            return DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(xml)))
                    .getDocumentElement();
        } catch (IOException | ParserConfigurationException | SAXException e) {
            throw new AssertionError(xml, e);
        }
    }

    /** Evaluates from the root element. */
    static String select(String xml, String expression) {
        XPath xpath = XPathFactory.newDefaultInstance().newXPath();
        xpath.setNamespaceContext(new NamespaceContext() {
            @Override
            public String getNamespaceURI(String prefix) {
                return PREFIXES.getOrDefault(prefix, XMLConstants.NULL_NS_URI);
            }

            @Override
            public String getPrefix(String uri) {
                throw new UnsupportedOperationException();
            }

            @Override
            public Iterator<String> getPrefixes(String uri) {
                throw new UnsupportedOperationException();
            }
        });
        try {
            return xpath.evaluate(expression, parse(xml));
        } catch (XPathExpressionException e) {
            throw new AssertionError(expression, e);
        }
    }
}
