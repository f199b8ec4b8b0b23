package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.terms.TermExtractor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes boxes over an XML document as XPath, by local names, within the subset that needs no Saxon. */
enum XPathDialect implements SummaryDialect {
    INSTANCE;

    private static final Map<String, String> ANY_NAMESPACE = Map.of("", "##any");

    @Override
    public Language language() {
        return Language.XPATH;
    }

    /** The document stands for its root element, which has the same text. */
    @Override
    public Path widen(Path path) {
        List<Step> steps = new ArrayList<>();
        for (Step step : path.steps()) {
            boolean local = step.kind() == NodeKind.ATTRIBUTE && "".equals(step.namespace()) && step.name() != null;
            steps.add(
                    step.kind() == NodeKind.TEXT
                            ? step
                            : new Step(step.axis(), step.kind(), local ? "" : null, step.name()));
        }
        if (steps.isEmpty()) {
            steps.add(Step.ANY_ELEMENT_BELOW.along(Step.Axis.CHILD));
        }
        return new Path(PathOrigin.DOCUMENT, steps);
    }

    @Override
    public boolean canSay(Atom atom) {
        return atom.field().extractor() instanceof TermExtractor.Text text
                ? text.reading() == TextReading.STRING || text.reading() == TextReading.NORMALIZED
                : atom.field().extractor() instanceof TermExtractor.XsDouble;
    }

    @Override
    public String write(Box box) {
        return box.atoms().stream().map(XPathDialect::write).collect(Collectors.joining(" and "));
    }

    @Override
    public Definition anyOf(List<String> boxes) {
        return Definition.of(Language.XPATH, String.join(" or ", boxes)).withNamespaces(ANY_NAMESPACE);
    }

    private static String write(Atom atom) {
        String path = write(atom.field().path());
        if (SummaryDialect.asksOnlyPresence(atom)) {
            return path;
        } else if (atom.values() instanceof Intervals intervals) {
            List<String> tests = IntStream.range(0, intervals.size())
                    .mapToObj(i -> range(intervals.low(i), intervals.high(i)))
                    .toList();
            return path + "[" + String.join(" or ", tests) + "]";
        }
        TermExtractor.Text extractor = (TermExtractor.Text) atom.field().extractor();
        String subject = extractor.reading() == TextReading.STRING ? "." : "normalize-space(.)";
        List<String> literals =
                SummaryDialect.texts(atom).stream().map(SummaryDialect::quoted).toList();
        if (extractor.cut() == TermExtractor.Cut.WHOLE) {
            String among = literals.size() == 1 ? "=" + literals.get(0) : "=(" + String.join(",", literals) + ")";
            return path + (subject.equals(".") ? among : "[" + subject + among + "]");
        }
        String function = extractor.cut() == TermExtractor.Cut.GRAMS
                ? "contains"
                : extractor.cut() == TermExtractor.Cut.SUFFIXES ? "ends-with" : "starts-with";
        return literals.stream()
                .map(literal -> function + "(" + subject + "," + literal + ")")
                .collect(Collectors.joining(" or ", path + "[", "]"));
    }

    private static String range(double low, double high) {
        if (low == high) {
            return ".=" + SummaryDialect.number(low);
        } else if (Double.isInfinite(low)) {
            return ".<=" + SummaryDialect.number(high);
        }
        return ".>=" + SummaryDialect.number(low)
                + (Double.isInfinite(high) ? "" : " and .<=" + SummaryDialect.number(high));
    }

    private static String write(Path path) {
        StringBuilder text = new StringBuilder();
        for (Step step : path.steps()) {
            text.append(step.axis() == Step.Axis.CHILD ? "/" : "//");
            if (step.kind() == NodeKind.ATTRIBUTE) {
                text.append(step.namespace() == null && step.name() != null ? "@*:" : "@");
            }
            text.append(step.kind() == NodeKind.TEXT ? "text()" : Objects.requireNonNullElse(step.name(), "*"));
        }
        return text.toString();
    }
}
