package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.xpath.NativeXPath;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlStream;
import dev.tamis.engine.saxon.SaxonValues;
import dev.tamis.toolkit.project.Projection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates XPath expressions on a document of any size, in one pass. Those that look only downwards stream. The others
 * run in Saxon when the document has ended, on its projection for them. Not thread-safe.
 */
public final class Extraction {
    private static final long SPILL_BYTES = 1 << 20;
    private static final String SEVERAL_NODES = "XPTY0004: a function that takes one string was given several nodes;"
            + " test each, as in [.//title[contains(., 'x')]]";

    /**
     * How one run went.
     *
     * @param peakBytes the most that was held at once, in undecided nodes, text under test and the projection
     * @param errors for each expression that met a dynamic error, its cause
     */
    public record Report(long results, long peakBytes, Map<String, String> errors) {}

    private final ConditionLimits conditions;
    private final ReadLimits limits;
    private final List<Definition> queries = new ArrayList<>();
    private final Rules rules = new Rules();
    /** The numbers of the queries that cannot stream. */
    private final List<Integer> deferred = new ArrayList<>();

    private final Projection projection;
    private @Nullable SaxonValues saxon;

    public Extraction(ConditionLimits conditions, ReadLimits limits) {
        this.conditions = conditions;
        this.limits = limits;
        projection = new Projection(conditions, limits);
    }

    /**
     * Adds an expression, and returns why it cannot stream, or null if it can.
     *
     * @throws InvalidCondition if it is no XPath, or reaches outside the document
     */
    public @Nullable String add(Definition xpath) {
        String obstacle = stream(NativeXPath.selection(xpath, conditions));
        if (obstacle != null) {
            saxon = saxon != null ? saxon : new SaxonValues(conditions, limits);
            saxon.add(xpath);
            deferred.add(queries.size());
            projection.addSelection(xpath);
        }
        queries.add(xpath);
        return obstacle;
    }

    private @Nullable String stream(@Nullable Condition selection) {
        if (selection == null) {
            return "it is more than a downward path whose predicates compare with literals";
        }
        try {
            rules.add(queries.size(), selection);
            return null;
        } catch (Rules.CannotStream e) {
            return e.getMessage();
        }
    }

    /** Returns which expression needs the whole document in memory, and why; or null if none does. */
    public @Nullable String whyEverythingIsKept() {
        return projection.whyEverythingIsKept();
    }

    /**
     * Writes a JSON line for each result. All that is known is flushed before each read of the source.
     *
     * @param order what the document is promised to keep to, if anything
     * @param bufferLimit the most bytes to hold
     * @throws MalformedInput if the document is malformed, breaks the order, or needs more to be held
     */
    public Report run(InputStream source, @Nullable ElementOrder order, long bufferLimit, OutputStream out)
            throws IOException {
        Lines lines = new Lines(queries, out);
        try {
            return run(lines.flushedBeforeReading(source), order, bufferLimit, lines);
        } finally {
            lines.finish();
        }
    }

    private Report run(InputStream source, @Nullable ElementOrder order, long bufferLimit, Lines lines)
            throws IOException {
        ByteArrayOutputStream projected = new ByteArrayOutputStream();
        Projection.Pass pass = deferred.isEmpty() ? null : projection.start(source, projected);
        XmlStream xml = pass == null ? new XmlStream(source, limits) : pass.xml();
        PendingResults results = new PendingResults(lines, Math.min(SPILL_BYTES, bufferLimit / 4));
        OrderCheck check = order == null ? null : new OrderCheck(order, rules.searches(), xml);
        Extractor extractor = new Extractor(rules, queries.size(), xml.event(), results, check);
        long peak = 0;
        int type;
        do {
            type = pass == null ? xml.next() : pass.next();
            long held = extractor.accept(type);
            peak = Math.max(peak, pass == null ? held : held + projected.size());
            if (peak > bufferLimit) {
                String what = peak > 2 * held ? "the projection" : "what waits to be decided or written";
                throw xml.refusal(
                        String.format(Locale.ROOT, "%s passes the buffer limit of %,d bytes", what, bufferLimit), true);
            }
        } while (type != XMLStreamConstants.END_DOCUMENT);
        Map<String, String> errors = new LinkedHashMap<>();
        results.failed().stream().forEach(query -> errors.put(queries.get(query).text(), SEVERAL_NODES));
        if (saxon != null) {
            lines.flush();
            runDeferred(saxon.read(projected.toByteArray()), lines, errors);
        }
        return new Report(lines.count(), peak, errors);
    }

    private void runDeferred(SaxonValues.Document document, Lines lines, Map<String, String> errors)
            throws IOException {
        for (int number = 0; number < deferred.size(); number++) {
            int query = deferred.get(number);
            try {
                for (Iterator<String> items = document.evaluate(number); items.hasNext(); ) {
                    lines.write(query, items.next());
                }
            } catch (EvaluationFailure e) {
                errors.put(queries.get(query).text(), String.valueOf(e.getMessage()));
            }
        }
    }
}
