package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Fallbacks;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Parameterized;
import dev.tamis.engine.language.RecentConditions;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.saxon.Presence;
import dev.tamis.engine.saxon.SaxonXPath;
import org.jspecify.annotations.Nullable;

/**
 * Compiles XPath subscriptions. Thread-safe.
 *
 * <p>The common subset becomes a condition that the index sees into, and Saxon is not even loaded for it. Anything else
 * goes to Saxon, which also words the errors.
 */
public final class XPathLanguage {

    private final ConditionLimits limits;
    private final ReadLimits messages;
    private final Fallbacks fallbacks = new Fallbacks();
    private final RecentConditions recent = new RecentConditions();
    private @Nullable SaxonXPath saxon;

    public XPathLanguage(ConditionLimits limits, ReadLimits messages) {
        this.limits = limits;
        this.messages = messages;
    }

    /**
     * Returns the condition, which is false for every JSON message. Topics are the caller's to add.
     *
     * @throws InvalidCondition if the text is no XPath, reaches outside the message, or passes a limit
     */
    public Condition compile(Definition definition) {
        limits.checkLength(Language.XPATH, definition.text());
        return recent.get(definition, this::compileAfresh);
    }

    private Condition compileAfresh(Definition definition) {
        try {
            Translator translator = new Translator(definition, false);
            Condition usual = translator.translate(Parser.parse(definition, limits));
            if (!translator.needsFallback()) {
                return usual;
            }
            Presence.require(definition, "a message or a context may give it an error, and that");
            return new Condition.Fallback(usual, new LazyEvaluator(this, withoutTopics(definition)));
        } catch (BeyondSubset | StackOverflowError e) {
            Presence.require(definition, "it is malformed or beyond the native subset, and so");
            SaxonXPath.Plan plan = saxon().plan(withoutTopics(definition));
            return Condition.and(Routes.inDocument(plan.prefilter()), new Condition.Delegated(plan.evaluator()));
        }
    }

    /** Returns whether neither compiling the expression nor any message can lead into Saxon. It never loads Saxon. */
    public boolean isNative(Definition definition) {
        try {
            Translator translator = new Translator(definition, false);
            translator.translate(Parser.parse(definition, limits));
            return !translator.needsFallback();
        } catch (BeyondSubset | StackOverflowError e) {
            return false;
        }
    }

    private static Definition withoutTopics(Definition whole) {
        return whole.restated(whole.language(), whole.text());
    }

    /** Returns the Saxon behind this language, which is loaded on first use. */
    public synchronized SaxonXPath saxon() {
        if (saxon == null) {
            saxon = new SaxonXPath(limits, messages);
        }
        return saxon;
    }

    /** Returns what Saxon has compiled for native conditions, of this language and of XQuery. */
    public Fallbacks fallbacks() {
        return fallbacks;
    }

    private boolean askSaxon(Definition definition, WholeMessage message) {
        Parameterized shared = Parameterized.of(definition, Parser.literals(definition, limits));
        return fallbacks
                .get(shared.definition(), written -> saxon().plan(written).evaluator())
                .holds(shared.binding(message));
    }

    /** Keeps only the text, until a message needs Saxon's answer. */
    private record LazyEvaluator(XPathLanguage language, Definition definition) implements Opaque {
        @Override
        public boolean holds(WholeMessage message) {
            return language.askSaxon(definition, message);
        }
    }
}
