package dev.tamis.server.soap;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.XmlElement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Restates the XPath 1.0 filters of the three protocols, which start from three different nodes, over the message. */
final class Filters {
    /** Without a filter, a sink gets every message that an envelope can hold. */
    static final Definition ANY_XML = Definition.of(Language.XPATH, "/*");

    static final String XPATH = "http://www.w3.org/TR/1999/REC-xpath-19991116";

    private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}\\p{M}_.\\u00B7-]*+";
    private static final Pattern TOKEN = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|\\.?\\d[\\d.]*+|" + NAME + "(?::(?:" + NAME + "|\\*))?|//|::|\\.\\.|[!<>]=|\\S");
    private static final Set<String> OPENERS = Set.of("(", "[", ",", "|", "+", "-", "=", "!=", "<", "<=", ">", ">=");
    private static final Set<String> JOINERS = Set.of("/", "//", "::", "@", "$");
    private static final Set<String> NODE_TESTS = Set.of("node", "text", "comment", "processing-instruction");
    private static final Pattern OUTWARD = Pattern.compile("\\.\\.|parent|ancestor.*|preceding.*|following.*");

    private final XmlElement filter;
    private final Map<String, String> namespaces;
    private final List<String> tokens;
    private final int[] offsets;

    private Filters(XmlElement filter) {
        this.filter = filter;
        List<MatchResult> found = TOKEN.matcher(filter.text()).results().toList();
        tokens = found.stream().map(MatchResult::group).toList();
        offsets = found.stream().mapToInt(MatchResult::start).toArray();
        // XPath 1.0 has no default namespace, and an envelope binds many prefixes that a filter does not use.
        Set<String> used = tokens.stream().map(token -> token.split(":", 2)[0]).collect(Collectors.toSet());
        namespaces = new HashMap<>(filter.namespaces());
        namespaces.keySet().removeIf(prefix -> prefix.isEmpty() || !used.contains(prefix));
    }

    /** For WS-Eventing of 2011. */
    static Definition fromDocument(XmlElement filter) {
        return new Filters(filter).define(filter.text());
    }

    /** For WS-BaseNotification, all of whose filters must hold. A prefix must mean the same in each. */
    static Definition fromRootElement(List<XmlElement> filters) {
        Map<String, String> namespaces = new HashMap<>();
        StringBuilder path = new StringBuilder("/*");
        for (XmlElement filter : filters) {
            Filters one = new Filters(filter);
            path.append(one.predicate());
            one.namespaces.forEach((prefix, uri) -> {
                if (!uri.equals(namespaces.computeIfAbsent(prefix, absent -> uri))) {
                    throw Kind.MALFORMED.because("the prefix '" + prefix + "' has two meanings");
                }
            });
        }
        return Definition.of(Language.XPATH, path.toString())
                .withNamespaces(namespaces)
                .asXPath1();
    }

    /**
     * For WS-Eventing of 2004, whose filters see the envelope of the notification. The usual ones only pass through it,
     * and become paths that the index can hold. Any other is run on an envelope that it builds around the message.
     */
    static Definition fromEnvelope(XmlElement filter, SoapVersion soap) {
        Filters one = new Filters(filter);
        if (IntStream.range(0, one.tokens.size()).anyMatch(one::namesHeader)) {
            throw Kind.MALFORMED.because("a filter sees the Body of a notification, and none of its headers");
        }
        return one.define(one.withoutEnvelope(soap)
                .orElseGet(() ->
                        "parse-xml('<s:Envelope xmlns:s=\"%s\"><s:Header/><s:Body>' || serialize(/*) || '</s:Body></s:Envelope>')/*%s"
                                .formatted(soap.namespace, one.predicate())));
    }

    private Definition define(String xpath) {
        return Definition.of(Language.XPATH, xpath).withNamespaces(namespaces).asXPath1();
    }

    /** Refuses what would reach out of the brackets that are put around it. */
    private String predicate() {
        int depth = 0;
        for (String token : tokens) {
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (depth < 0) {
                throw Kind.MALFORMED.because("the filter has a ')' that closes nothing");
            }
        }
        return "[boolean(" + filter.text() + ")]";
    }

    /** Returns the filter over the message alone, if it cannot tell whether there is an envelope around that. */
    private Optional<String> withoutEnvelope(SoapVersion soap) {
        char[] xpath = filter.text().toCharArray();
        int predicates = 0;
        boolean starts = true;
        boolean afterOperand = false;
        for (int i = 0; i < tokens.size(); i++) {
            int passage = starts ? passage(i, soap, predicates == 0) : 0;
            // Blanks keep the positions in a later error true.
            Arrays.fill(xpath, offsets[i], offsets[i + passage], ' ');
            i += passage;
            String token = at(i);
            if (OUTWARD.matcher(token).matches()
                    || (passage > 0 && !isNamed(i + 1))
                    || (starts && passage == 0 && !startsWithin(i, predicates > 0))) {
                return Optional.empty();
            }
            predicates += token.equals("[") ? 1 : token.equals("]") ? -1 : 0;
            // After an operand, a name or a star is an operator.
            boolean operator = afterOperand && (token.equals("*") || token.matches("and|or|div|mod"));
            starts = operator || OPENERS.contains(token);
            afterOperand = !starts && !JOINERS.contains(token);
        }
        return Optional.of(new String(xpath));
    }

    /** Returns how many tokens lead from here to the Body, if a slash follows them, and otherwise 0. */
    private int passage(int from, SoapVersion soap, boolean atEnvelope) {
        int body = from;
        if (at(from).matches("//?")
                && names(from + 1, soap, "Envelope")
                && at(from + 2).equals("/")) {
            body += 3;
        } else if (at(from).equals("//")) {
            body += 1;
        } else if (!atEnvelope) {
            return 0;
        }
        return names(body, soap, "Body") && at(body + 1).matches("//?") ? body + 1 - from : 0;
    }

    /** Returns whether what starts here neither starts at the envelope nor can select a part of it. */
    private boolean startsWithin(int i, boolean inPredicate) {
        String token = at(i);
        if (token.equals("/") || token.equals("//")) {
            return token.equals("//") && isNamed(i + 1) && !at(i + 1).equals("*");
        }
        if (inPredicate || token.matches("(?s)[-()'\"].*|\\.?\\d.*")) {
            return true;
        }
        boolean isCall = at(i + 1).equals("(") && !NODE_TESTS.contains(token);
        return isCall && !token.equals("lang") && (!at(i + 2).equals(")") || token.matches("true|false"));
    }

    /** Returns whether a step selects elements by a name that is not the envelope's, or by a star. */
    private boolean isNamed(int i) {
        return at(i).matches("[\\p{L}_*].*")
                && !at(i + 1).matches("\\(|::")
                && SoapVersion.withNamespace(namespaceAt(i)).isEmpty();
    }

    private boolean names(int i, SoapVersion soap, String localName) {
        return at(i).endsWith(":" + localName) && namespaceAt(i).equals(soap.namespace);
    }

    private boolean namesHeader(int i) {
        return Stream.of(SoapVersion.values()).anyMatch(soap -> names(i, soap, "Header"))
                || (at(i).endsWith(":Action")
                        && Addressing.withNamespace(namespaceAt(i)).isPresent());
    }

    private String namespaceAt(int i) {
        int colon = at(i).indexOf(':');
        return colon < 0 ? "" : namespaces.getOrDefault(at(i).substring(0, colon), "");
    }

    private String at(int i) {
        return i < tokens.size() ? tokens.get(i) : "";
    }
}
