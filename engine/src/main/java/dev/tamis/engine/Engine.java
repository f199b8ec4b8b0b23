package dev.tamis.engine;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.context.Accuracy;
import dev.tamis.engine.context.ContextIndex;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.On;
import dev.tamis.engine.language.Spending;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.language.pattern.PatternLanguage;
import dev.tamis.engine.language.xpath.XPathLanguage;
import dev.tamis.engine.language.xquery.XQueryLanguage;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.Schema;
import dev.tamis.engine.transform.Selects;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.verify.Supervisor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The matcher. It is thread-safe: a match sees every change that returned before it began, and never half of one.
 *
 * <pre>
 * definition - language - condition - prefilter - program - postings
 * message - read - paths - tape - terms - index - verify - outcome
 * </pre>
 *
 * <p>Changes take turns under one lock, and each publishes a {@link Version}. A match takes no lock: it pins the
 * current version, and nothing that version needs is freed until it ends. Upkeep is the writer's work too, in small
 * steps that never wait for the lock.
 */
public final class Engine<K> {
    private static final int SWEEPS_PER_STEP = 1_024;

    private final Settings settings;
    private final FilterLanguage filters;
    private final FilterLanguage newFilters;
    private final XPathLanguage xpaths;
    private final XQueryLanguage xqueries;
    private final PatternLanguage patterns;
    private final Selects selects;
    private final ReentrantLock writeLock = new ReentrantLock();
    private final Registry<K> registry;
    private final ContextIndex contextIndex;
    private final Learner learner;
    private final MatchWorkers workers;
    private final AtomicBoolean upkeepScheduled = new AtomicBoolean();
    private volatile boolean upkeepDue;

    public Engine(Settings settings) {
        Structures structures = Structures.create(settings);
        this.settings = settings;
        filters = new FilterLanguage(settings.conditions());
        newFilters = new FilterLanguage(settings.conditions(), Standing.NEW);
        xpaths = new XPathLanguage(settings.conditions(), settings.messages());
        xqueries = new XQueryLanguage(settings.conditions(), xpaths);
        patterns = new PatternLanguage(settings.conditions());
        selects = new Selects(settings.messages(), settings.conditions().budget());
        registry = new Registry<>(structures, settings.tuning());
        contextIndex = structures.contextIndex();
        learner = new Learner(
                structures.vocabulary().statistics(), settings.tuning().sampling());
        workers = new MatchWorkers(() -> new Worker(structures, settings));
    }

    /** Compiles a {@linkplain Standing#NEW new} subscription, or throws {@link InvalidCondition}. It takes no lock. */
    public Compiled admit(Definition definition) {
        return compile(definition, schema(), Standing.NEW);
    }

    /** Does the same for one that is {@linkplain Standing#STORED stored}, or has been admitted. */
    public Compiled compile(Definition definition) {
        return compile(definition, schema());
    }

    /** Returns the schema in force. */
    public Schema schema() {
        return settings.schema().get();
    }

    /** Compiles under a schema that need not be in force yet. */
    public Compiled compile(Definition definition, Schema schema) {
        return compile(definition, schema, Standing.STORED);
    }

    public Compiled compile(Definition definition, Schema schema, Standing standing) {
        checkParams(definition);
        Condition condition = standing == Standing.NEW
                ? withinTime(definition, () -> condition(definition, schema, newFilters))
                : condition(definition, schema, filters);
        Condition select = definition.select().isEmpty() ? Condition.Constant.TRUE : select(definition);
        if (select != Condition.Constant.TRUE) {
            condition = Condition.and(condition, select);
        }
        boolean readsContext = definition.text().indexOf('$') >= 0 && Variables.occurIn(condition);
        String subscriber = readsContext ? Compiled.DEFAULT_SUBSCRIBER : null;
        On on = definition.on();
        return new Compiled(
                withTopics(definition, condition),
                subscriber,
                null,
                on,
                on.leaves() ? select : Condition.Constant.TRUE);
    }

    private static Condition withTopics(Definition definition, Condition condition) {
        if (definition.topics().isEmpty()) {
            return condition;
        }
        List<Condition> parts = new ArrayList<>();
        definition.topics().forEach(topic -> parts.add(Condition.some(Path.topic(topic), Condition.Constant.TRUE)));
        parts.add(condition);
        return Condition.and(parts);
    }

    /** Returns whether a subscription transforms, or may need Saxon, be it only for its errors. It compiles nothing. */
    public boolean isEvaluated(Definition definition) {
        return definition.transforms() || (definition.language() == Language.XPATH && !xpaths.isNative(definition));
    }

    /** Applies a batch of changes in one step. If the batch throws, nothing changes. Matches go on meanwhile. */
    public void change(Consumer<Changes<K>> batch) {
        if (writeLock.isHeldByCurrentThread()) {
            throw new IllegalStateException("a batch of changes cannot start another");
        }
        writeLock.lock();
        try {
            applyWhole(batch);
        } finally {
            writeLock.unlock();
        }
    }

    /** Returns a subscriber's context, which is empty until it is set. It takes no lock. */
    public Context context(String subscriber) {
        return contextIndex.contexts().get(subscriber);
    }

    /** Applies a {@linkplain Context#patched patch} in one step. It does not wait for changes of subscriptions. */
    public void updateContext(String subscriber, Map<String, ? extends @Nullable Object> patch) {
        contextIndex.contexts().update(subscriber, patch);
        followIfEager();
    }

    /** Replaces the contexts of these subscribers in one step. An empty one takes no memory. */
    public void setContexts(Map<String, Context> bySubscriber) {
        contextIndex.contexts().setAll(bySubscriber);
        followIfEager();
    }

    /** Matches a message, or throws {@link MalformedInput}. */
    public Outcome<K> match(Payload payload) {
        return match(payload, null);
    }

    /** Matches a message, giving each subscription only the processor time that the supervisor allows it. */
    public Outcome<K> match(Payload payload, @Nullable Supervisor<K> supervisor) {
        // The version is read again after pinning: the writer may have swept the first before it saw the pin.
        Worker worker = workers.pin(registry.current().number());
        boolean sampled = worker.drawsSample(learner.period());
        Outcome<K> outcome;
        try {
            outcome = worker.match(payload, worker.view(registry), sampled, supervisor);
            if (sampled) {
                learner.offer(worker.feedback());
            }
        } finally {
            worker.unpin();
        }
        if (sampled || upkeepDue || contextIndex.isDue()) {
            scheduleUpkeep();
        }
        return outcome;
    }

    /** Matches a message under a stopwatch. The index learns nothing from it. */
    public MatchProfile<K> profile(Payload payload) {
        Worker worker = workers.pin(registry.current().number());
        try {
            return worker.profile(payload, worker.view(registry));
        } finally {
            worker.unpin();
        }
    }

    public int size() {
        return registry.current().size();
    }

    /**
     * Returns about how much memory the subscriptions take, with what they share counted once. It takes no lock. The
     * contexts and the budgets of the {@link Tuning} come on top.
     */
    public long subscriptionBytes() {
        return registry.current().bytes();
    }

    /** Returns about how much memory the contexts take. */
    public long contextBytes() {
        return contextIndex.contexts().bytes();
    }

    public Figures figures() {
        writeLock.lock();
        try {
            return registry.figures();
        } finally {
            writeLock.unlock();
        }
    }

    private void checkParams(Definition definition) {
        if (definition.params().isEmpty()) {
            return;
        } else if (definition.language() == Language.PATTERN) {
            throw new InvalidCondition("params", "", 0, "a pattern has no variables; a filter does");
        }
        // Those that nothing reads are stored all the same.
        new Substitution(definition, settings.conditions())
                .lengthen(definition.params().json().length(), 0);
    }

    private Condition condition(Definition definition, Schema schema, FilterLanguage filterLanguage) {
        return switch (definition.language()) {
            case FILTER -> schema.compile(filterLanguage, definition);
            case XPATH -> xpaths.compile(definition);
            case XQUERY -> xqueries.compile(definition);
            case PATTERN -> schema.compile(patterns, definition);
        };
    }

    /** Each regular expression is bounded, but a condition may hold thousands. */
    private Condition withinTime(Definition definition, Supplier<Condition> compiler) {
        Checkpoints.set(Spending.timeLimit(settings.conditions().budget()));
        try {
            return compiler.get();
        } catch (EvaluationFailure e) {
            throw new InvalidCondition(
                    definition.language(), definition.text(), 0, "compiling it went " + e.getMessage());
        } finally {
            Checkpoints.set(null);
        }
    }

    private Condition select(Definition definition) {
        if (definition.language().isXml()) {
            String reason = "it cuts JSON, and '" + definition.language().key() + "' matches only XML";
            throw new InvalidCondition("select", "", 0, reason);
        }
        return selects.of(definition.select().stream().map(filters::selected).toList());
    }

    private void applyWhole(Consumer<Changes<K>> batch) {
        boolean whole = false;
        try {
            batch.accept(registry);
            whole = true;
        } finally {
            if (!whole) {
                registry.rollBack();
            }
            registry.publish();
            sweep(Integer.MAX_VALUE);
        }
    }

    private void followIfEager() {
        if (settings.tuning().accuracy() == Accuracy.EAGER && contextIndex.isDue()) {
            change(changes -> contextIndex.step(registry::coverAgain));
        }
    }

    private void scheduleUpkeep() {
        if (!upkeepScheduled.get() && upkeepScheduled.compareAndSet(false, true)) {
            try {
                settings.upkeep().execute(this::upkeep);
            } catch (RejectedExecutionException busy) {
                // A later match tries again.
                upkeepScheduled.set(false);
            }
        }
    }

    private void upkeep() {
        try {
            if (!writeLock.isHeldByCurrentThread() && writeLock.tryLock()) {
                try {
                    upkeepStep();
                } finally {
                    writeLock.unlock();
                }
            }
        } finally {
            upkeepScheduled.set(false);
        }
    }

    private void upkeepStep() {
        if (learner.step(registry)) {
            registry.publish();
        }
        if (registry.shapes().isDue()) {
            registry.shapes().step(registry::move);
            registry.publish();
        }
        int covered = contextIndex.isDue() ? contextIndex.step(registry::coverAgain) : 0;
        if (covered > 0) {
            registry.publish();
        }
        sweep(SWEEPS_PER_STEP + covered);
    }

    private void sweep(int most) {
        if (registry.hasRetired()) {
            registry.sweep(workers.oldestPinned(), most);
        }
        boolean due =
                registry.hasRetired() || learner.isDue() || registry.shapes().isDue();
        if (due != upkeepDue) {
            upkeepDue = due;
        }
    }
}
