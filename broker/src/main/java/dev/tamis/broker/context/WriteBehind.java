package dev.tamis.broker.context;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.engine.variables.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes contexts to their rows in rounds. However often one changes between two rounds, only its last value is written.
 * An update that must be on disk for its answer goes to the {@link ContextLog} first, where it stays until its round ends.
 *
 * <p>Rounds never overlap, so an older value never overwrites a newer one. When they fall behind, updates are answered
 * only once they are saved. That slows their senders to the pace of the disk, and so bounds the log and what a crash can lose.
 */
final class WriteBehind implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriteBehind.class);

    /** A round of scattered updates rewrites most pages of the table, so rounds are as rare as the promise allows. */
    private static final Duration PAUSE = Duration.ofMillis(400);

    /** Past either of these, the next round might not end within a second. */
    private static final Duration LONGEST_LAG = Duration.ofMillis(700);

    private static final int MOST_WAITING = 50_000;

    /** Publishers share the committer, and wait for a few milliseconds behind a slice of this size. */
    private static final int SLICE_ROWS = 1_000;

    private static final int SLICE_CHARACTERS = 256 << 10;

    private static final int ENTRY_BYTES = 256;
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    /** The contexts that one round saves. */
    private static final class Round {
        final Map<Integer, Context> contexts = new HashMap<>();
        final CompletableFuture<Void> saved = new CompletableFuture<>();

        /** When its first update came, by {@link System#nanoTime}. */
        long opened;
        /** The number of its last update that went to the log, or of an earlier round's. */
        long logged;

        boolean isOverdue() {
            return !contexts.isEmpty() && !saved.isDone() && System.nanoTime() - opened > LONGEST_LAG.toNanos();
        }
    }

    private final Committer committer;
    private final PeriodicTask saving;

    // Guarded by this.
    private Round current = new Round();
    private Round next = new Round();
    private boolean failing;
    private long lastLogged;
    /** The last update that has been dropped from the log. Only a round touches it. */
    private long dropped;

    WriteBehind(Committer committer) {
        this.committer = committer;
        saving = new PeriodicTask("saving contexts", PAUSE, this::save);
    }

    /** Throws while the database takes no writes, so that no update is accepted that could not be kept. */
    synchronized void requireWorking() {
        if (failing) {
            throw Kind.UNAVAILABLE.because("the database does not take writes; the broker's log has the cause");
        }
    }

    /** Completes when the update may be answered. */
    synchronized CompletableFuture<Void> add(Map<Integer, Context> contexts, boolean sync) {
        if (next.contexts.isEmpty()) {
            next.opened = System.nanoTime();
        }
        next.contexts.putAll(contexts);
        boolean behind = next.contexts.size() > MOST_WAITING || current.isOverdue() || next.isOverdue();
        CompletableFuture<Void> logged = sync && !contexts.isEmpty() ? log(contexts) : DONE;
        if (behind) {
            saving.wake();
        }
        return CompletableFuture.allOf(logged, behind ? next.saved : DONE);
    }

    @Override
    public void close() {
        saving.close();
        save();
    }

    /** If the log does not take the update, its round is tried at once, and gives the answer. */
    private CompletableFuture<Void> log(Map<Integer, Context> contexts) {
        CompletableFuture<Void> saved = next.saved;
        long number = ++lastLogged;
        return committer
                .submit((long) ENTRY_BYTES * contexts.size(), transaction -> {
                    ContextLog.append(transaction, number, contexts);
                    return true;
                })
                .thenAccept(logged -> {})
                .exceptionallyCompose(failure -> {
                    saving.wake();
                    return saved;
                });
    }

    /** Returns whether the next round is due at once. */
    private boolean save() {
        Round round = begin();
        try {
            write(round.contexts);
            dropLog(round.logged);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.warn("{} contexts are not saved yet: {}", round.contexts.size(), e.toString());
            putBack(round);
            round.saved.completeExceptionally(
                    Kind.UNAVAILABLE.because(
                            "the update holds, but the database has not taken it yet; send it again to be sure that it is kept"));
            return false;
        }
        boolean due = end();
        round.saved.complete(null);
        return due;
    }

    private synchronized Round begin() {
        current = next;
        current.logged = lastLogged;
        next = new Round();
        return current;
    }

    private synchronized boolean end() {
        failing = false;
        return !next.contexts.isEmpty() && System.nanoTime() - next.opened > PAUSE.toNanos();
    }

    private synchronized void putBack(Round round) {
        failing = true;
        round.contexts.forEach(next.contexts::putIfAbsent);
        next.opened = round.opened;
    }

    /** Goes in the order of the table, so that a slice touches few of its pages. */
    private void write(Map<Integer, Context> contexts) {
        Map<Integer, String> slice = new LinkedHashMap<>();
        int characters = 0;
        for (int subscriber :
                contexts.keySet().stream().mapToInt(Integer::intValue).sorted().toArray()) {
            String json = contexts.getOrDefault(subscriber, Context.EMPTY).json();
            slice.put(subscriber, json);
            characters += json.length();
            if (slice.size() == SLICE_ROWS || characters >= SLICE_CHARACTERS) {
                commit(slice);
                slice.clear();
                characters = 0;
            }
        }
        if (!slice.isEmpty()) {
            commit(slice);
        }
    }

    private void dropLog(long through) {
        if (through > dropped) {
            committer.commit(transaction -> ContextLog.dropThrough(transaction, through));
            dropped = through;
        }
    }

    private void commit(Map<Integer, String> slice) {
        committer.commit(
                transaction -> slice.forEach((subscriber, json) -> ContextColumn.write(transaction, subscriber, json)));
    }
}
