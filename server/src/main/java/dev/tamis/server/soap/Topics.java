package dev.tamis.server.soap;

import dev.tamis.engine.read.XmlElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.namespace.QName;

/** The topics of WS-Topics as the broker's, which are plain names: {@code p:a/b} is <code>{URI}a/b</code>. */
final class Topics {
    private static final String DIALECTS = "http://docs.oasis-open.org/wsn/t-1/TopicExpression/";
    private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}\\p{M}_.-]*+";
    private static final Pattern STEP = Pattern.compile("(?:(" + NAME + "):)?(" + NAME + ")");
    private static final Pattern EXPANDED = Pattern.compile("\\G(?:^|(?<=.)/)(?:\\{([^{}]++)})?(" + NAME + ")");
    private static final int LONGEST = 1_000;

    private Topics() {}

    /** Returns whether an expression is in a dialect that names one topic. Some clients state none. */
    static boolean hasKnownDialect(XmlElement expression) {
        String dialect = expression.attribute("", "Dialect").orElse("");
        return List.of("", DIALECTS + "Simple", DIALECTS + "Concrete").contains(dialect);
    }

    /** Returns nothing if the expression is malformed. A name without a prefix is in no namespace. */
    static Optional<String> read(XmlElement expression) {
        List<String> steps = new ArrayList<>();
        int length = 0;
        for (String text : expression.text().split("/", LONGEST)) {
            Matcher step = STEP.matcher(text);
            if (!step.matches()) {
                return Optional.empty();
            }
            String namespace =
                    step.group(1) == null ? "" : expression.namespaces().get(step.group(1));
            if (namespace == null) {
                return Optional.empty();
            }
            steps.add(new QName(namespace, step.group(2)).toString());
            length += namespace.length() + text.length();
            if (length > LONGEST) {
                return Optional.empty();
            }
        }
        return Optional.of(String.join("/", steps));
    }

    /** Returns nothing for a topic that WS-Topics cannot spell. */
    static Optional<Xml> write(String topic) {
        List<String> steps = new ArrayList<>();
        StringBuilder bindings = new StringBuilder();
        int end = 0;
        for (Matcher step = EXPANDED.matcher(topic); step.find(); end = step.end()) {
            String prefix = "t" + steps.size();
            if (step.group(1) != null) {
                bindings.append(Xml.attribute("xmlns:" + prefix, step.group(1)));
            }
            steps.add(step.group(1) == null ? step.group(2) : prefix + ":" + step.group(2));
        }
        String dialect = Xml.attribute("Dialect", DIALECTS + (steps.size() == 1 ? "Simple" : "Concrete"));
        return end == topic.length() && end > 0
                ? Optional.of(Xml.element("wsnt:Topic" + dialect + bindings, String.join("/", steps)))
                : Optional.empty();
    }
}
