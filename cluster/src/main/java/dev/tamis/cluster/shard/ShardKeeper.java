package dev.tamis.cluster.shard;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.local.Foundation;
import dev.tamis.broker.local.NodeMatcher;
import dev.tamis.cluster.journal.Change;
import dev.tamis.cluster.journal.Fenced;
import dev.tamis.cluster.journal.Journal;
import dev.tamis.cluster.journal.Report;
import dev.tamis.cluster.kafka.Frame;
import dev.tamis.cluster.kafka.GroupMember;
import dev.tamis.cluster.roster.Heartbeat;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Works through a lane's frames: changes in order, the messages between them side by side, and a report at each tick. */
public final class ShardKeeper implements GroupMember.Receiver {
    /** Past this, a round of several messages is given up, and the dispatcher cuts it smaller. */
    private static final long REPORT_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final int TRIES = 3;

    private final Foundation broker;
    private final NodeMatcher matcher;
    private final Journal journal;
    private final LongAdder matchedMessages = new LongAdder();
    private final LongAdder matches = new LongAdder();
    private volatile Shard shard;

    /** The last large message that found no memory, and how often. */
    private long troublesome;

    private int tries;

    // The round in progress.
    private final List<Change> changes = new ArrayList<>();
    private final List<StoredMessage> messages = new ArrayList<>();
    private final List<Report.Finding> findings = new ArrayList<>();
    private final AtomicLong findingBytes = new AtomicLong();
    private int roundMessages;
    private long busyNanos;
    private int lane;

    public ShardKeeper(Foundation broker, NodeMatcher matcher) {
        this.matcher = matcher;
        this.broker = broker;
        journal = new Journal(broker.database());
        shard = emptyShard();
    }

    public Heartbeat.Load load() {
        return new Heartbeat.Load(shard.size(), matchedMessages.sum(), matches.sum());
    }

    @Override
    public void receive(long epoch, List<Frame> frames) {
        for (Frame frame : frames) {
            if (frame instanceof Frame.Published published) {
                add(published.message());
            } else if (frame instanceof Frame.Revised revised) {
                add(revised.change());
            } else if (frame instanceof Frame.LargeMessage large) {
                matchLarge(large.id());
            } else if (frame instanceof Frame.LargeRevision large) {
                add(journal.get(large.number()));
                applyPending();
            } else if (frame instanceof Frame.Tick tick) {
                report(epoch, tick);
            } else if (frame instanceof Frame.Begin begin) {
                begin(begin);
            }
        }
    }

    private void begin(Frame.Begin begin) {
        changes.clear();
        messages.clear();
        startRound();
        lane = begin.buckets().nextSetBit(0);
        journal.readSettled(begin.revision(), settled -> {
            if (!shard.reaches(begin.revision())) {
                shard = emptyShard();
            }
            changing(() -> shard.rebase(begin.buckets(), begin.revision(), settled));
        });
    }

    /** Memory may be short for a moment, but a message for which it always is must not hold up all later ones. */
    private void matchLarge(long id) {
        try {
            add(broker.log()
                    .message(id)
                    .map(broker.log().series()::withPrevious)
                    .orElseThrow(() -> new Fenced("message " + id + " is gone")));
            matchPending();
        } catch (OutOfMemoryError e) {
            tries = id == troublesome ? tries + 1 : 1;
            troublesome = id;
            if (tries < TRIES) {
                throw e;
            }
            messages.removeIf(message -> message.id() == id);
            findings.add(Shard.unread(id, "the heap has no room for it"));
        }
    }

    private void add(StoredMessage message) {
        applyPending();
        messages.add(message);
    }

    private void add(Change change) {
        matchPending();
        changes.add(change);
    }

    private void applyPending() {
        if (!changes.isEmpty()) {
            changing(() -> shard.apply(changes));
            changes.clear();
        }
    }

    private void matchPending() {
        if (messages.isEmpty()) {
            return;
        }
        long began = System.nanoTime();
        roundMessages += messages.size();
        findings.addAll(messages.parallelStream()
                .filter(message -> !overflowed())
                .flatMap(message -> shard.match(message).stream())
                .map(this::counted)
                .toList());
        messages.clear();
        busyNanos += System.nanoTime() - began;
    }

    private Report.Finding counted(Report.Finding finding) {
        findingBytes.addAndGet(finding.byteCount());

        return finding;
    }

    private boolean overflowed() {
        return roundMessages > 1 && findingBytes.get() > REPORT_BYTES;
    }

    private void report(long epoch, Frame.Tick tick) {
        applyPending();
        matchPending();
        shard.reach(tick.revision());
        long found = findings.stream()
                .mapToLong(finding -> finding.share().matchCount())
                .sum();
        matchedMessages.add(roundMessages);
        matches.add(found);
        new Report(tick.round(), lane, busyNanos, overflowed(), overflowed() ? List.of() : findings)
                .store(broker.database(), epoch);
        startRound();
    }

    private void startRound() {
        findings.clear();
        findingBytes.set(0);
        roundMessages = 0;
        busyNanos = 0;
    }

    /** A shard that was left half changed holds the state of no revision, so it is thrown away. */
    private void changing(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException | Error e) {
            shard = emptyShard();
            throw e;
        }
    }

    private Shard emptyShard() {
        return new Shard(broker, matcher);
    }
}
