package dev.tamis.broker.publish;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.log.Matched;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageSplitter;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Cuts a request's body into messages and matches each. One bad message refuses them all. */
public final class Batches {
    private static final int MOST_MESSAGES = 100_000;

    /** What a batch may grow by: match lists, results, and a copy of the headers and topics for each message. */
    static final long GROWTH_BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

    private final Function<Payload, Outcome<Long>> matcher;
    private final ReadLimits limits;
    private final BiConsumer<Long, Failure> failures;
    private final Supplier<LongPredicate> expired;

    /** There is a matching thread for each core, and the heap need not grow with the cores. */
    private final AtomicLong growthOfAll = new AtomicLong();

    /** Tells {@code failures} the key of each subscription that has no answer for a message, and the cause. */
    public Batches(
            Function<Payload, Outcome<Long>> matcher,
            ReadLimits limits,
            BiConsumer<Long, Failure> failures,
            Supplier<LongPredicate> expired) {
        this.expired = expired;
        this.matcher = matcher;
        this.limits = limits;
        this.failures = failures;
    }

    /** Each message is first given to {@code admit}, which returns it as it is to be published, or refuses it. */
    List<Matched> match(List<Payload> requests, UnaryOperator<Payload> admit) {
        return cut(requests, message -> match(admit.apply(message)));
    }

    /** Matches messages that have been {@linkplain #cut cut} already, given each as it follows its previous ones. */
    List<Matched> match(List<Matched> messages, IntFunction<Payload> linked) {
        try (Batch batch = new Batch()) {
            for (Matched message : messages) {
                batch.requireRoom();
                batch.growth -= message.payload().bytes().length;
                batch.add(match(linked.apply(batch.messages.size())).keyed(message.key()));
            }
            return batch.messages;
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
    }

    /** Returns what the reader makes of each message. It may refuse one, or find it malformed. */
    List<Matched> cut(List<Payload> requests, Function<Payload, Matched> reader) {
        try (Batch batch = new Batch()) {
            for (Payload request : requests) {
                cut(request, reader, batch);
            }
            if (batch.messages.isEmpty()) {
                throw Kind.MALFORMED.because("the body holds no message");
            }
            return batch.messages;
        }
    }

    private void cut(Payload request, Function<Payload, Matched> reader, Batch batch) {
        batch.growth -= request.bytes().length;
        try {
            MessageSplitter splitter = MessageSplitter.of(request.bytes(), request.charset(), limits);
            for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
                batch.requireRoom();
                batch.add(read(piece, request, reader));
            }
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
    }

    private Matched match(Payload message) {
        LongPredicate ignored = expired.get();
        return Outcomes.toKeep(message.after(null), matcher.apply(message), ignored, failures);
    }

    private static Matched read(Piece piece, Payload request, Function<Payload, Matched> reader) {
        try {
            return reader.apply(piece.payload(request.headers(), request.topics()));
        } catch (Refusal e) {
            throw e.kind().because("line " + piece.line() + ", column " + piece.column() + ": " + e.detail());
        } catch (MalformedInput fault) {
            throw piece.placeInSource(fault);
        }
    }

    private final class Batch implements AutoCloseable {
        private final List<Matched> messages = new ArrayList<>();

        /** The weight of the messages, less the bodies that they came in. */
        private long growth;

        /** What of that counts in {@link #growthOfAll}. */
        private long charged;

        void add(Matched message) {
            messages.add(message);
            growth += message.weight();
        }

        /** The first message always has room, so a lone one touches nothing that is shared. */
        void requireRoom() {
            if (messages.size() == MOST_MESSAGES) {
                throw Kind.TOO_LARGE.because("a batch has at most " + MOST_MESSAGES + " messages");
            }
            if (growth > GROWTH_BYTES) {
                throw Kind.TOO_LARGE.because(
                        "the matches, results and headers of a batch take at most %d bytes; send at most %d such messages at once"
                                .formatted(GROWTH_BYTES, messages.size()));
            }
            if (growth > charged) {
                long all = growthOfAll.addAndGet(growth - charged);
                charged = growth;
                if (all > 2 * GROWTH_BYTES) {
                    throw Kind.UNAVAILABLE.because(
                            "the batches that are being matched take as much memory as they may");
                }
            }
        }

        @Override
        public void close() {
            if (charged > 0) {
                growthOfAll.addAndGet(-charged);
            }
        }
    }
}
