package dev.tamis.engine.saxon;

import dev.tamis.engine.language.Substitution;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.instruct.GlobalParam;
import net.sf.saxon.expr.instruct.GlobalVariable;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.query.QueryModule;
import net.sf.saxon.query.StaticQueryContext;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.SequenceType;

/**
 * A query in which the variables that it does not declare, or declares external, are its parameters or its
 * subscriber's.
 *
 * <p>A prolog may use a variable before declaring it. That comes out only later, and the query is then compiled again
 * with the name known to be its own.
 */
final class ContextModule extends QueryModule {
    private final Set<String> own;
    private final Substitution params;
    private final Set<String> read = new LinkedHashSet<>();
    private final Set<String> undeclared = new HashSet<>();
    private boolean misbound;

    /** Takes the names known to be declared in the query, and adds those that it finds. */
    ContextModule(StaticQueryContext context, Set<String> own, Substitution params) throws XPathException {
        super(context);
        this.params = params;
        this.own = own;
    }

    /** Returns the names that the query reads from the context. */
    Set<String> read() {
        return read;
    }

    /** Returns whether a variable was taken for the subscriber's, and then declared. */
    boolean isMisbound() {
        return misbound;
    }

    @Override
    public void declareVariable(GlobalVariable variable) throws XPathException {
        // There is no other module, and Saxon hides a private variable from one that has no URI.
        variable.setPrivate(false);
        super.declareVariable(variable);
        if (!variable.getVariableQName().hasURI(NamespaceUri.NULL)) {
            return;
        }
        String name = variable.getVariableQName().getLocalPart();
        if (variable instanceof GlobalParam && !params.has(name)) {
            read.add(name);
        }
        // With neither a type nor a default, an external declaration adds nothing.
        if (!(variable instanceof GlobalParam)
                || variable.getBody() != null
                || !SequenceType.ANY_SEQUENCE.equals(variable.getRequiredType())) {
            own.add(name);
            misbound |= undeclared.contains(name);
        }
    }

    @Override
    public Expression bindVariable(StructuredQName variable) throws XPathException {
        String name = variable.getLocalPart();
        if (!variable.hasURI(NamespaceUri.NULL) || own.contains(name)) {
            return super.bindVariable(variable);
        }
        undeclared.add(name);
        Expression parameter = ContextVariable.parameter(name, params);
        if (parameter != null) {
            return parameter;
        }
        read.add(name);
        return new ContextVariable(name);
    }
}
