package dev.tamis.cluster.shard;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.local.Foundation;
import dev.tamis.broker.local.NodeMatcher;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Matched;
import dev.tamis.broker.log.Share;
import dev.tamis.broker.publish.Outcomes;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.registry.Expirations;
import dev.tamis.broker.registry.Unloaded;
import dev.tamis.cluster.journal.Change;
import dev.tamis.cluster.journal.Conditions;
import dev.tamis.cluster.journal.Journal;
import dev.tamis.cluster.journal.Report;
import dev.tamis.cluster.journal.Revision;
import dev.tamis.engine.Changes;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.ContextJson;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One matcher for all of a node's buckets, so that a message is sent and read once however many of them want it.
 *
 * <p>Invariant: it holds exactly what the journal has for its buckets through revision {@code applied}. One thread
 * changes it, and only between matches.
 */
final class Shard {
    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    /** What {@code now()} is, for the message that a thread is matching: the time when that was published. */
    private static final ThreadLocal<@Nullable Instant> NOW = new ThreadLocal<>();

    /** A subscription's place in the table of buckets. */
    private static final int PLACE_BYTES = 32;

    private final Engine<Long> engine;
    private final Function<Payload, Outcome<Long>> matcher;
    private final Conditions conditions;
    private final Unloaded unloaded;
    private final Memory.Loading loading;
    private final LongIntHashMap bucketOf = new LongIntHashMap();
    private final Expirations expirations;
    private BitSet buckets = new BitSet();
    private long applied = -1;

    Shard(Foundation broker, NodeMatcher node) {
        Settings settings = broker.settings();
        unloaded = broker.unloaded();
        expirations = broker.expirations();
        expirations.clear();
        loading = broker.memory().loading();
        InstantSource published = () -> Objects.requireNonNullElseGet(NOW.get(), settings.clock()::instant);
        engine = new Engine<>(settings.withClock(published.withZone(ZoneOffset.UTC)));
        matcher = node.adopt(engine);
        conditions = new Conditions(engine, broker.tenancy(), unloaded);
    }

    int size() {
        return engine.size();
    }

    /** Returns whether {@link #rebase} can reach the revision. The journal has forgotten the way from earlier ones. */
    boolean reaches(long revision) {
        return applied < 0 || applied >= revision;
    }

    /** Goes back to the settled state, loading only the buckets that are new to it. */
    void rebase(BitSet wanted, long revision, Journal.Settled settled) {
        BitSet gained = (BitSet) wanted.clone();
        gained.andNot(buckets);
        buckets = wanted;
        LongArrayList lost = new LongArrayList();
        for (LongIntCursor held : bucketOf) {
            if (!wanted.get(held.value)) {
                lost.add(held.key);
            }
        }
        engine.change(changes -> Arrays.stream(lost.toArray()).forEach(key -> remove(changes, key)));

        conditions.setSchema(settled.schema());
        if (applied < 0) {
            settled.contexts(this::applyRun);
        } else {
            settled.undo(applied, this::applyRun);
        }
        settled.subscriptions(gained, this::applyRun);
        applied = revision;
    }

    /** Takes the next changes that concern it, in order. */
    void apply(List<Change> changes) {
        conditions.forEachRun(changes, this::applyRun);
        applied = changes.get(changes.size() - 1).number();
    }

    /** Notes that no further change through this revision concerns it. */
    void reach(long revision) {
        applied = revision;
    }

    /** Returns nothing for a message with neither a match nor a failure. Many threads may match at once. */
    Optional<Report.Finding> match(StoredMessage message) {
        NOW.set(message.publishedAt());
        Outcome<Long> outcome;
        try {
            outcome = matcher.apply(message.payload());
        } catch (MalformedInput e) {
            return Optional.of(unread(message.id(), e.reason()));
        } catch (RuntimeException | StackOverflowError e) {
            // Matching reads nothing from outside, so the next node would fail alike.
            LOG.error("Matching failed", e);
            return Optional.of(unread(message.id(), e.toString()));
        }
        if (outcome.size() == 0 && outcome.failures().isEmpty()) {
            return Optional.empty();
        }
        Map<Long, Failure> failures = new HashMap<>();
        Matched kept = Outcomes.toKeep(
                message.payload(), outcome, expirations.expiredAt(message.publishedAt()), failures::put);
        return Optional.of(new Report.Finding(message.id(), Share.of(kept), failures));
    }

    /** Returns the finding for a message that cannot be matched here, so that every subscriber is told of a gap. */
    static Report.Finding unread(long message, String cause) {
        LOG.error("Message {} was stored, but cannot be matched on this node: {}", message, cause);
        return new Report.Finding(message, Share.UNREAD, Map.of());
    }

    private void applyRun(List<Change> run) {
        Map<String, Context> contexts = new HashMap<>();
        run.stream()
                .filter(change -> change.is(Revision.Sort.CONTEXT))
                .map(Change::revision)
                .forEach(revision -> contexts.put(
                        Keys.contextName((int) revision.subject()),
                        revision.value() == null
                                ? Context.EMPTY
                                : Context.EMPTY.patched(ContextJson.parse(revision.value()))));
        if (!contexts.isEmpty()) {
            engine.setContexts(contexts);
        }

        List<Change> subscriptions = run.stream()
                .filter(change -> change.is(Revision.Sort.SUBSCRIPTION))
                .map(change -> change.subscribes() && buckets.get(change.bucket()) ? change : change.asRemoval())
                .toList();
        if (!subscriptions.isEmpty()) {
            Iterator<Conditions.Ready> compiled =
                    conditions.compile(subscriptions).iterator();
            Map<Long, String> leftOut = new HashMap<>();
            engine.change(changes -> subscriptions.forEach(change -> {
                Conditions.Ready ready = change.subscribes() ? compiled.next() : null;
                if (ready != null && hasRoom(changes, ready)) {
                    put(changes, ready);
                    return;
                } else if (ready != null) {
                    leftOut.put(change.revision().subject(), Unloaded.NO_ROOM);
                }
                remove(changes, change.revision().subject());
            }));
            unloaded.report(leftOut);
        }
    }

    private boolean hasRoom(Changes<Long> changes, Conditions.Ready subscription) {
        return loading.hasRoom(
                changes.bytes() + engine.contextBytes() + (long) PLACE_BYTES * bucketOf.size(),
                Memory.toFile(subscription.compiled(), subscription.change().characters()));
    }

    private void put(Changes<Long> changes, Conditions.Ready subscription) {
        long key = subscription.change().revision().subject();
        changes.put(key, subscription.compiled());
        bucketOf.put(key, subscription.change().bucket());
        if (subscription.expires() != null) {
            expirations.add(key, subscription.expires());
        }
    }

    private void remove(Changes<Long> changes, long key) {
        changes.remove(key);
        bucketOf.remove(key);
        expirations.remove(key);
    }
}
