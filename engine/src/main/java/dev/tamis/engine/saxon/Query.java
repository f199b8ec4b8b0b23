package dev.tamis.engine.saxon;

import dev.tamis.engine.language.ConditionLimits;
import java.time.Instant;
import java.time.ZoneOffset;
import net.sf.saxon.Controller;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.XPathContextMajor;
import net.sf.saxon.expr.elab.BooleanEvaluator;
import net.sf.saxon.expr.instruct.Executable;
import net.sf.saxon.expr.instruct.SlotManager;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.iter.ManualIterator;
import net.sf.saxon.value.DateTimeValue;

/** A compiled, metered expression. Thread-safe. */
record Query(Executable executable, SlotManager variables, Expression tree, BooleanEvaluator truth) {
    private static final String MESSAGE = "message";

    boolean holds(MessageTree message, Instant now, ConditionLimits.Budget budget) {
        NodeInfo document = message.document();
        return Errors.evaluating(budget, () -> truth.eval(context(message, document, now)));
    }

    /** Returns the items of the value, which must be read under a {@link Meter}. */
    SequenceIterator items(MessageTree message, NodeInfo document, Instant now) throws XPathException {
        return tree.makeElaborator().elaborateForPull().iterate(context(message, document, now));
    }

    /** Returns the message that an evaluation is about. */
    static MessageTree message(XPathContext context) {
        return (MessageTree) context.getController().getUserData(Query.class, MESSAGE);
    }

    static void setMessage(Controller controller, MessageTree message) {
        controller.setUserData(Query.class, MESSAGE, message);
    }

    XPathContext context(MessageTree message, NodeInfo document, Instant now) throws XPathException {
        Controller controller = new Controller(message.sandbox(), executable);
        controller.setCurrentDateTime(DateTimeValue.fromOffsetDateTime(now.atOffset(ZoneOffset.UTC)));
        setMessage(controller, message);
        XPathContextMajor context = controller.newXPathContext();
        context.openStackFrame(variables);
        context.setCurrentIterator(new ManualIterator(document));
        return context;
    }
}
