package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceTool;

/** The values of XPath expressions, for someone who runs their own on their own document: so no budget binds them. */
public final class SaxonValues {
    private static final long ENDLESS = Long.MAX_VALUE / 2;
    private static final Budget UNBOUNDED = new Budget(ENDLESS, ENDLESS, ENDLESS, Duration.ofDays(365));

    private final ConditionLimits limits;
    private final Sandbox sandbox;
    private final List<Query> queries = new ArrayList<>();

    public SaxonValues(ConditionLimits limits, ReadLimits documents) {
        this.limits = limits;
        sandbox = new Sandbox(documents);
    }

    /** Compiles an expression or throws {@link InvalidCondition}. They are numbered from 0. */
    public void add(Definition xpath) {
        queries.add(new XPathCompiler(sandbox, xpath, limits, name -> false).compile());
    }

    /** Takes a well-formed document. */
    public Document read(byte[] xml) {
        return new Document(new MessageTree(sandbox, Payload.of(xml)));
    }

    /** A document in memory. */
    public final class Document {
        private final MessageTree tree;
        private final Instant now = Instant.now();

        private Document(MessageTree tree) {
            this.tree = tree;
        }

        /** Returns the items of an expression's value as texts. Either step may throw {@link EvaluationFailure}. */
        public Iterator<String> evaluate(int number) {
            NodeInfo document = tree.document();
            GroundedValue value = Errors.evaluating(
                    UNBOUNDED,
                    () -> SequenceTool.toGroundedValue(queries.get(number).items(tree, document, now)));
            return IntStream.range(0, value.getLength())
                    .mapToObj(i -> Errors.evaluating(
                            UNBOUNDED, () -> new ItemWriter(sandbox, Meter.running()).text(value.itemAt(i))))
                    .iterator();
        }
    }
}
