package dev.tamis.broker.log;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.log.ReadMemory.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One reader's part of a {@link ReadMemory}, for one page at a time. Any thread may use it. */
public final class Reservation implements AutoCloseable {
    /** What a reader holds of a large message while it is being sent, apart from the shared body. */
    private static final int PIECE_BYTES = 96 << 10;

    /** Ends a read that has no room for even its first message. {@link #retrying} waits, and reads again. */
    public static final class Shortage extends RuntimeException {
        public Shortage() {
            super("readers hold as much memory as they may", null, false, false);
        }

        public static boolean caused(Throwable failure) {
            return (failure instanceof CompletionException ? failure.getCause() : failure) instanceof Shortage;
        }
    }

    static final class Body {
        final Need first;
        int readers;
        /** Guarded by this body, which is locked while it is loaded. */
        byte @Nullable [] content;

        Body(Need first) {
            this.first = first;
        }
    }

    private record Need(long message, long sharedBytes, long ownBytes, Pool pool) {}

    private final ReadMemory memory;
    private final int copies;
    private final List<Body> bodies = new ArrayList<>(0);
    private long free;
    private long small;
    private long large;
    private boolean closed;
    /** What was last refused. */
    private @Nullable Need wanted;
    /** What was granted after a wait, and has yet to be asked for again. */
    private @Nullable Need reserved;

    private @Nullable CompletableFuture<Void> turn;
    private @Nullable Runnable cut;
    private long progressedAt;

    Reservation(ReadMemory memory, int copies) {
        this.memory = memory;
        this.copies = copies;
    }

    /** Is for work that its few threads bound, and that keeps nothing. */
    public static Reservation uncounted() {
        return new ReadMemory(Long.MAX_VALUE, 0).reserve(0);
    }

    /** Takes memory for a message, and for what else comes with it, or returns false. */
    public boolean admit(long message, long bodyBytes, long otherBytes) {
        long bytes = bodyBytes + otherBytes;
        Need need = bytes < ReadMemory.LARGE_BYTES
                ? new Need(message, 0, bytes + copies * bytes, memory.small)
                : new Need(message, bodyBytes, PIECE_BYTES + 3 * otherBytes + copies * bodyBytes, memory.large);
        synchronized (memory) {
            if (reserved != null && reserved.message() == message) {
                reserved = null;
                return true;
            }
            if (free + bytes <= memory.freeBytes) {
                free += bytes;
                return true;
            }
            if (!closed && need.pool().waiting.isEmpty() && fits(need)) {
                hold(need);
                return true;
            }
            wanted = need;
            return false;
        }
    }

    /** Returns the body of a large message that has been admitted, which is loaded only if no other reader has it. */
    public byte[] body(long message, Supplier<byte[]> loader) {
        Body body;
        synchronized (memory) {
            body = memory.bodies.get(message);
        }
        if (body == null) {
            return loader.get();
        }
        synchronized (body) {
            if (body.content == null) {
                body.content = loader.get();
            }
            return body.content;
        }
    }

    /** Repeats a read after each {@link Shortage}, when there is room. Completing the result ends the read or the wait. */
    public <T> CompletableFuture<T> retrying(Supplier<CompletableFuture<T>> read) {
        CompletableFuture<T> result = new CompletableFuture<>();
        attempt(read, result);
        return result;
    }

    /** Counts an answer that has been made already. It may overdraw the budget, which stalled readers then pay for. */
    public void count(long bytes) {
        synchronized (memory) {
            if (bytes > memory.freeBytes && !closed) {
                hold(new Need(0, 0, bytes, memory.small));
            }
        }
    }

    /** Notes that the reader has taken all so far, and how to drop it if it stalls now. */
    public void sending(Runnable drop) {
        synchronized (memory) {
            cut = drop;
            progressedAt = System.nanoTime();
        }
    }

    /** Gives back all that the last page held. */
    public void release() {
        List<CompletableFuture<Void>> granted = new ArrayList<>(0);
        synchronized (memory) {
            for (Body body : bodies) {
                if (--body.readers == 0) {
                    memory.bodies.remove(body.first.message());
                    large += body.first.sharedBytes();
                }
            }
            leave(memory.small, small, granted);
            leave(memory.large, large, granted);
            bodies.clear();
            free = 0;
            small = 0;
            large = 0;
            reserved = null;
            cut = null;
        }
        granted.forEach(next -> next.complete(null));
    }

    /** Releases, and takes nothing more. */
    @Override
    public void close() {
        synchronized (memory) {
            closed = true;
        }
        release();
    }

    Optional<Runnable> cutIfStalled() {
        return Optional.ofNullable(cut).filter(any -> System.nanoTime() - progressedAt > ReadMemory.TIMEOUT.toNanos());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every path ends in `result`.
    private <T> void attempt(Supplier<CompletableFuture<T>> read, CompletableFuture<T> result) {
        CompletableFuture<T> attempt = read.get();
        result.whenComplete((answer, failure) -> attempt.cancel(false));
        attempt.whenComplete((answer, failure) -> {
            if (failure == null) {
                result.complete(answer);
            } else if (Shortage.caused(failure)) {
                awaitTurn().thenRun(() -> attempt(read, result)).exceptionally(fault -> {
                    result.completeExceptionally(fault);
                    return null;
                });
            } else {
                result.completeExceptionally(failure);
            }
        });
    }

    private CompletableFuture<Void> awaitTurn() {
        release();
        CompletableFuture<Void> own = new CompletableFuture<>();
        List<CompletableFuture<Void>> granted = new ArrayList<>(1);
        synchronized (memory) {
            if (closed) {
                return CompletableFuture.failedFuture(Refusal.Kind.UNAVAILABLE.because("the reader has gone"));
            }
            turn = own;
            Pool pool = Objects.requireNonNull(wanted).pool();
            pool.waiting.add(this);
            grant(pool, granted);
        }
        granted.forEach(next -> next.complete(null));
        return own;
    }

    private void leave(Pool pool, long bytes, List<CompletableFuture<Void>> granted) {
        pool.held -= bytes;
        pool.holders.remove(this);
        pool.waiting.remove(this);
        grant(pool, granted);
    }

    private static void grant(Pool pool, List<CompletableFuture<Void>> granted) {
        while (!pool.waiting.isEmpty()) {
            Reservation next = pool.waiting.iterator().next();
            Need need = Objects.requireNonNull(next.wanted);
            if (!next.fits(need)) {
                return;
            }
            pool.waiting.remove(next);
            next.hold(need);
            next.reserved = need;
            granted.add(Objects.requireNonNull(next.turn));
        }
    }

    private boolean fits(Need need) {
        Pool pool = need.pool();
        long bytes = need.ownBytes() + (memory.bodies.containsKey(need.message()) ? 0 : need.sharedBytes());
        return pool.held + bytes <= pool.budget || pool.holders.size() == (pool.holders.contains(this) ? 1 : 0);
    }

    private void hold(Need need) {
        Pool pool = need.pool();
        pool.holders.add(this);
        pool.held += need.ownBytes();
        if (pool == memory.small) {
            small += need.ownBytes();
            return;
        }
        large += need.ownBytes();
        if (need.sharedBytes() == 0) {
            return;
        }
        Body body = memory.bodies.computeIfAbsent(need.message(), absent -> new Body(need));
        if (body.readers++ == 0) {
            pool.held += need.sharedBytes();
        }
        bodies.add(body);
    }
}
