package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Result;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.variables.Datum;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.sf.saxon.Controller;
import net.sf.saxon.event.Builder;
import net.sf.saxon.expr.XPathContextMajor;
import net.sf.saxon.expr.elab.PullEvaluator;
import net.sf.saxon.expr.instruct.Executable;
import net.sf.saxon.expr.instruct.GlobalContextRequirement;
import net.sf.saxon.expr.instruct.GlobalVariable;
import net.sf.saxon.expr.instruct.SlotManager;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.query.DynamicQueryContext;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.iter.ManualIterator;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.DateTimeValue;
import org.jspecify.annotations.Nullable;

/** A compiled, metered XQuery. Thread-safe. */
record XQuery(
        Executable executable,
        SlotManager variables,
        PullEvaluator body,
        List<GlobalVariable> externals,
        Map<String, Datum> params) {
    /** Returns the items, or null if there are none or only {@code false}. */
    @Nullable
    Result run(MessageTree message, Instant now, ConditionLimits.Budget budget) {
        NodeInfo document = message.document();
        List<String> texts = Errors.evaluating(budget, () -> texts(context(message, document, now)));
        return texts.isEmpty() ? null : new Result.Items(texts);
    }

    private List<String> texts(XPathContextMajor context) throws XPathException {
        SequenceIterator items = body.iterate(context);
        ItemWriter writer = new ItemWriter(context.getConfiguration(), Meter.running());
        List<String> texts = new ArrayList<>();
        boolean lastIsFalse = false;
        for (Item item; (item = items.next()) != null; ) {
            lastIsFalse = item instanceof BooleanValue truth && !truth.getBooleanValue();
            texts.add(writer.text(item));
        }
        return lastIsFalse && texts.size() == 1 ? List.of() : List.copyOf(texts);
    }

    private XPathContextMajor context(MessageTree message, NodeInfo document, Instant now) throws XPathException {
        Controller controller = new Controller(message.sandbox(), executable) {
            @Override
            public Builder makeBuilder() {
                return new MeteredBuilder(message.sandbox(), makePipelineConfiguration());
            }
        };
        Query.setMessage(controller, message);
        DynamicQueryContext given = new DynamicQueryContext(message.sandbox());
        GlobalContextRequirement declared = executable.getGlobalContextRequirement();
        if (declared == null || declared.isExternal()) {
            given.setContextItem(document);
        }
        given.setCurrentDateTime(DateTimeValue.fromOffsetDateTime(now.atOffset(ZoneOffset.UTC)));
        for (GlobalVariable external : externals) {
            StructuredQName name = external.getVariableQName();
            Datum datum = Objects.requireNonNullElse(
                    params.get(name.getLocalPart()), message.variables().get(name.getLocalPart()));
            if (name.hasURI(NamespaceUri.NULL) && (datum.isAssigned() || external.getBody() == null)) {
                given.setParameter(name, ContextVariable.sequenceOf(datum, external.getRequiredType()));
            }
        }
        given.initializeController(controller);
        XPathContextMajor context = controller.newXPathContext();
        context.openStackFrame(variables);
        context.setCurrentIterator(new ManualIterator(controller.getGlobalContextItem()));
        return context;
    }
}
