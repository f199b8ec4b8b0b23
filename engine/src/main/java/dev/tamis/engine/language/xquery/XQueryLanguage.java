package dev.tamis.engine.language.xquery;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Parameterized;
import dev.tamis.engine.language.RecentConditions;
import dev.tamis.engine.language.xpath.Cursor;
import dev.tamis.engine.language.xpath.XPathLanguage;
import dev.tamis.engine.saxon.Presence;
import dev.tamis.engine.saxon.SaxonXQuery;
import dev.tamis.engine.transform.NativeQuery;
import dev.tamis.engine.transform.Template;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compiles XQuery subscriptions. Thread-safe.
 *
 * <p>The for-where-return form becomes a condition that the index sees into and a template that runs on the tape, and
 * Saxon is not even loaded for it. Anything else goes to Saxon, which also words the errors.
 */
public final class XQueryLanguage {
    /** Where the requirements are in doubt, the transform that comes next decides. */
    private enum Undecided implements Opaque {
        PASSES;

        @Override
        public boolean holds(WholeMessage message) {
            return true;
        }
    }

    private final ConditionLimits limits;
    private final XPathLanguage xpath;
    private final RecentConditions recent = new RecentConditions();

    /** Shares XPath's Saxon, so that a message becomes one tree for both languages. */
    public XQueryLanguage(ConditionLimits limits, XPathLanguage xpath) {
        this.limits = limits;
        this.xpath = xpath;
    }

    /**
     * Returns the condition, which ends in a {@link Transform} and is false for every JSON message. Topics are the
     * caller's to add.
     *
     * @throws InvalidCondition if the text is no XQuery, reaches outside the message, or passes a limit
     */
    public Condition compile(Definition definition) {
        limits.checkLength(Language.XQUERY, definition.text());
        return recent.get(definition, this::compileAfresh);
    }

    private Condition compileAfresh(Definition definition) {
        // Even a native query hands an unusual message to Saxon.
        Presence.require(definition, "XQuery");
        String text = definition.text().replace("\r\n", "\n").replace('\r', '\n');
        Definition query = definition.restated(Language.XQUERY, text);
        try {
            return natively(query);
        } catch (BeyondSubset | StackOverflowError e) {
            SaxonXQuery.Plan plan = plan(query);
            return Condition.and(
                    Condition.some(Path.DOCUMENT, plan.prefilter()), new Condition.Delegated(plan.transform()));
        }
    }

    private SaxonXQuery.Plan plan(Definition query) {
        return new SaxonXQuery(xpath.saxon()).plan(query);
    }

    private Transform fallback(Definition query) {
        return message -> {
            QueryParser parser = parser(query);
            Collection<Parameterized.Literal> literals = parser.xpath().noteLiterals();
            parser.whole();
            Parameterized shared = Parameterized.of(query, literals);
            Opaque compiled = xpath.fallbacks()
                    .get(shared.definition(), written -> plan(written).transform());
            return ((Transform) compiled).apply(shared.binding(message));
        };
    }

    private QueryParser parser(Definition query) {
        Cursor in = new Cursor(query.text());
        return new QueryParser(in, query.withNamespaces(prolog(in, query)), limits);
    }

    private Condition natively(Definition query) {
        if (!query.text().codePoints().allMatch(XQueryLanguage::isOrdinary)) {
            throw new BeyondSubset();
        }
        QueryParser parser = parser(query);
        Template template = parser.whole();
        List<Fetch> fetches = parser.xpath().fetches();
        checkDepth(fetches);
        Condition required = Condition.some(Path.DOCUMENT, Requirements.of(template, fetches));
        return Condition.and(
                parser.xpath().needsFallback() ? new Condition.Fallback(required, Undecided.PASSES) : required,
                new Condition.Delegated(new NativeQuery(query, template, fetches, limits.budget(), fallback(query))));
    }

    /** Takes the declarations of namespaces and then of external variables, and returns all the namespaces that are then bound. */
    private static Map<String, String> prolog(Cursor in, Definition query) {
        Map<String, String> bound = new HashMap<>(query.namespaces());
        Set<String> declared = new HashSet<>(Set.of("xml", "xmlns"));
        while (in.takeWord("declare")) {
            if (in.takeWord("variable")) {
                // With neither a type nor a default, an external declaration adds nothing.
                BeyondSubset.require(declared.add("$" + in.variable()));
                in.expectWord("external");
                in.expect(";");
                continue;
            }
            String prefix = declared.stream().noneMatch(name -> name.startsWith("$")) && in.takeWord("namespace")
                    ? in.name()
                    : "xml";
            in.skipBlanks();
            in.expect("=");
            String uri = in.peek() == '"' || in.peek() == '\'' ? in.quoted() : "";
            if (!declared.add(prefix) || !uri.matches("(?!.*(XML/1998/namespace|2000/xmlns))[^\\s&]+")) {
                throw new BeyondSubset();
            }
            in.expect(";");
            bound.put(prefix, uri);
        }
        return bound;
    }

    /** Variables join short paths into long ones, and later stages recurse over those. */
    private void checkDepth(List<Fetch> fetches) {
        int[] depths = new int[fetches.size()];
        for (int i = 0; i < depths.length; i++) {
            int from = fetches.get(i).from();
            depths[i] = from == Fetch.DOCUMENT ? 1 : depths[from] + 1;
            if (depths[i] > limits.nesting()) {
                throw new BeyondSubset();
            }
        }
    }

    /** Leaves to Saxon the characters that XML bars, or reads as the end of a line in one version. */
    private static boolean isOrdinary(int c) {
        return c == '\n'
                || c == '\t'
                || !(Character.isISOControl(c)
                        || Character.getType(c) == Character.SURROGATE
                        || c == 0x2028
                        || c == 0xFFFE
                        || c == 0xFFFF);
    }
}
