package dev.tamis.engine.explain;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Previous;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.On;
import dev.tamis.engine.language.filter.Clause;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.language.pattern.PatternLanguage;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.saxon.Presence;
import dev.tamis.engine.saxon.Probe;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.variables.Context;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Explains subscriptions. Thread-safe.
 *
 * <p>The verdict comes from a matcher that holds this one subscription. The details come from a second, slow pass over
 * the whole message, which gives up if it costs too much.
 */
public final class Explainer {
    private static final int CAUSES_SHOWN = 10;

    private final Settings settings;
    private final Engine<Boolean> compiler;
    private final FilterLanguage filters;
    private final Probe.Factory probes;

    public Explainer(Settings settings) {
        this.settings = settings;
        compiler = new Engine<>(settings);
        filters = new FilterLanguage(settings.conditions());
        probes = new Probe.Factory(settings.conditions(), settings.messages());
    }

    /**
     * Explains a match at the given time.
     *
     * @throws InvalidCondition if the subscription does not compile
     * @throws MalformedInput if the message cannot be read
     */
    public FullExplanation explain(Definition definition, Payload message, Instant time) {
        return explain(definition, message, time, Context.EMPTY);
    }

    /** Explains a match at the given time, for a subscriber with that context. */
    public FullExplanation explain(Definition definition, Payload message, Instant time, Context context) {
        Compiled compiled = compiler.compile(definition);
        Outcome<Boolean> outcome = match(compiled, message, time, context);
        List<DraftFinding> trials = definition.on() == On.MATCH
                ? trials(definition, message, outcome, time, context)
                : crossing(definition, message, time, context);

        Set<Cause> causes = new LinkedHashSet<>();
        outcome.errors()
                .values()
                .forEach(error ->
                        causes.add(Cause.Kind.ERROR.because("It raised an error, which counts as no match: " + error)));
        if (outcome.size() == 0) {
            trials.forEach(trial -> causes.addAll(causesOf(trial)));
        }
        return new FullExplanation(
                outcome.size() > 0,
                trials.stream().map(DraftFinding::finding).toList(),
                causes.stream().limit(CAUSES_SHOWN).toList(),
                Execution.of(
                        compiled,
                        definition.language(),
                        context,
                        settings.messages().numberLength()));
    }

    /** Returns the message without the previous ones that are outside a scope. */
    public Payload confined(Definition scope, Payload message, Instant time) {
        Payload previous = message.previous();
        try {
            return message.after(
                    previous != null && matches(scope, previous, time) ? confined(scope, previous, time) : null);
        } catch (MalformedInput fault) {
            throw fault.inPrevious();
        }
    }

    /** Throws {@link InvalidCondition} if the subscription could not be registered. */
    public void admit(Definition definition) {
        compiler.admit(definition);
    }

    /** Returns the verdict alone. */
    public boolean matches(Definition definition, Payload message, Instant time) {
        return matches(definition, message, time, Context.EMPTY);
    }

    /** Returns the verdict alone, for a subscriber with that context. */
    public boolean matches(Definition definition, Payload message, Instant time, Context context) {
        return match(compiler.compile(definition), message, time, context).size() > 0;
    }

    private List<DraftFinding> trials(
            Definition definition, Payload message, Outcome<Boolean> outcome, Instant time, Context context) {
        List<DraftFinding> trials = new ArrayList<>();
        definition.topics().stream().sorted().forEach(topic -> trials.add(topic(topic, message.topics())));
        if (!definition.select().isEmpty()) {
            trials.add(select(definition.select(), outcome));
        }
        Outcome<Boolean> alone = trials.stream().allMatch(DraftFinding::passed)
                ? outcome
                : match(
                        compiler.compile(definition.withTopics(Set.of()).withSelect(List.of())),
                        message,
                        time,
                        context);
        trials.add(VariableNotes.add(condition(definition, message, alone, time, context), definition.params()));
        return trials;
    }

    private List<DraftFinding> crossing(Definition definition, Payload message, Instant time, Context context) {
        Definition plain = definition.withOn(On.MATCH);
        Compiled compiled = compiler.compile(plain);
        Function<Payload, List<DraftFinding>> trials =
                each -> trials(plain, each, match(compiled, each, time, context), time, context);
        return CrossingTrials.of(
                definition.on(),
                trials.apply(message),
                message.previous() == null ? null : trials.apply(message.previous()));
    }

    private Outcome<Boolean> match(Compiled compiled, Payload message, Instant time, Context context) {
        Engine<Boolean> matcher = new Engine<>(
                settings.withClock(Clock.fixed(time, ZoneOffset.UTC)).withUpkeep(Runnable::run));
        matcher.setContexts(Map.of(Compiled.DEFAULT_SUBSCRIBER, context));
        matcher.change(changes -> changes.put(true, compiled));
        return matcher.match(message);
    }

    private static List<Cause> causesOf(DraftFinding trial) {
        try {
            return trial.causes();
        } catch (Effort.Exhausted e) {
            return List.of();
        }
    }

    private static DraftFinding topic(String topic, Set<String> topics) {
        String quoted = Wording.quoted(Wording.value(topic));
        DraftFinding trial = new DraftFinding("topic " + quoted, TestVerdict.of(topics.contains(topic)));
        String others = topics.isEmpty() ? "It has no topics." : "It has " + Wording.list(new TreeSet<>(topics)) + ".";
        trial.suspect(() -> List.of(Cause.Kind.TOPIC.because("The message lacks the topic " + quoted + ". "
                + Likeness.nearest(topic, topics)
                        .map(near -> "Did you mean " + Wording.quoted(Wording.value(near)) + "?")
                        .orElse(others))));
        return trial;
    }

    private static DraftFinding select(List<String> paths, Outcome<Boolean> outcome) {
        boolean isJson = outcome.format() == Format.JSON;
        DraftFinding trial = new DraftFinding(
                "select " + Wording.list(paths),
                outcome.errors().isEmpty() ? TestVerdict.of(isJson) : TestVerdict.ERROR);
        if (!isJson) {
            trial.suspect(() -> List.of(Cause.Kind.FORMAT.because(
                    "The message is XML, and a subscription with select matches only JSON.")));
        }
        return trial;
    }

    private DraftFinding condition(
            Definition definition, Payload message, Outcome<Boolean> outcome, Instant time, Context context) {
        TestVerdict verdict = outcome.errors().isEmpty() ? TestVerdict.of(outcome.size() > 0) : TestVerdict.ERROR;
        DraftFinding whole = new DraftFinding(definition.text().strip(), verdict);
        if (definition.language().isXml() && outcome.format() == Format.JSON) {
            whole.suspect(() -> List.of(Cause.Kind.FORMAT.because("The message is JSON, and an "
                    + definition.language().key() + " subscription matches only XML. A filter reads both.")));
            return whole;
        } else if (definition.language() == Language.PATTERN && outcome.format() == Format.XML) {
            whole.suspect(() -> List.of(Cause.Kind.FORMAT.because(
                    "The message is XML, and a pattern matches only JSON. A filter reads both.")));
            return whole;
        } else if (definition.language().isXml() && !Presence.ofSaxon()) {
            whole.note("no details: they need Saxon, which is left out");
            return whole;
        }
        try {
            return details(definition, message, verdict, new Now(Clock.fixed(time, ZoneOffset.UTC)), context);
        } catch (Effort.Exhausted | EvaluationFailure | StackOverflowError e) {
            whole.note("no details: trying each test on this message is more work than an explanation may take");
            return whole;
        }
    }

    private DraftFinding details(
            Definition definition, Payload message, TestVerdict verdict, Now now, Context context) {
        Effort effort = new Effort();
        if (definition.language() == Language.PATTERN) {
            Tree event = Tree.ofEvent(message, settings.messages());
            return new PatternTrials(event, now, settings.messages().numberLength(), effort)
                    .of(
                            definition.text().strip(),
                            new PatternLanguage(settings.conditions()).compile(definition.text()));
        }
        Tree tree = Tree.of(message, settings.messages());
        if (definition.language() == Language.FILTER) {
            Clause outline = compiler.schema().outline(filters, definition);
            if (Previous.isReadBy(outline.condition())) {
                tree.addPrevious();
            }
            return new FilterTrials(tree, now, context, settings.messages().numberLength(), effort).of(outline);
        }
        boolean isXPath = definition.language() == Language.XPATH;
        List<Phrase> sections =
                isXPath ? List.of(Phrase.of(definition.text())) : XQueryTrials.sections(definition.text());
        Definition bound =
                isXPath ? definition : definition.withNamespaces(XQueryTrials.namespaces(definition, sections));
        Set<String> names = Variables.in(compiler.compile(definition).condition());
        Evaluations saxon = new Evaluations(probes.open(bound, message, now.instant(), names, context), tree, effort);
        XPathTrials xpaths =
                new XPathTrials(saxon, new XPathCauses(tree, new Namespaces(bound.namespaces()), effort), now);
        if (!isXPath) {
            return VariableNotes.add(new XQueryTrials(saxon, xpaths).of(sections, verdict), names, context);
        }
        // XPath lets an evaluator skip a part that would raise an error, so where one is raised the matcher's word
        // goes.
        DraftFinding trial = VariableNotes.add(xpaths.of(sections.get(0), saxon.document(), false), names, context);
        return verdict == TestVerdict.ERROR
                        || trial.verdict() == TestVerdict.ERROR
                        || trial.verdict() == TestVerdict.UNKNOWN
                ? trial.overrule(verdict)
                : trial;
    }
}
