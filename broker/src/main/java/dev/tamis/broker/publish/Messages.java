package dev.tamis.broker.publish;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Matched;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.InFlight;
import dev.tamis.broker.store.SharedPools;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.read.Payload;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Publishing, and what was published.
 *
 * <p>Matches on the matching threads, side by side, and leaves only the appending to the committer.
 */
public final class Messages {
    /**
     * One request to publish.
     *
     * @param payloads each is a message or a batch, whose headers and topics hold for every message in it
     * @param pattern the id of one of the caller's patterns; the administrator names any as {@code publisher/id}
     */
    public record Publication(
            List<Payload> payloads,
            @Nullable String idempotencyKey,
            @Nullable String pattern) {
        public Publication(Payload payload, @Nullable String idempotencyKey, @Nullable String pattern) {
            this(List.of(payload), idempotencyKey, pattern);
        }

        public Publication(Payload payload, @Nullable String idempotencyKey) {
            this(payload, idempotencyKey, null);
        }
    }

    /**
     * What publishing did.
     *
     * @param count how many messages there were; their ids run on from the first
     * @param matches pairs of a message and a subscription that it matched
     */
    public record Receipt(long firstId, int count, long matches) {
        /** The matches of a cluster, which answers before it knows them. */
        public static final long UNKNOWN = -1;
    }

    private static final Set<Kind> FAULTS_OF_CONTENT = Set.of(Kind.MALFORMED, Kind.TOO_LARGE, Kind.UNPROCESSABLE);

    private final Intake intake;
    private final Log log;
    private final Receipts receipts;
    private final Committer committer;
    private final SharedPools threads;
    private final Clock clock;
    private final InFlight publishing = new InFlight();
    private final Pulse pulse = new Pulse(System::nanoTime);

    public Messages(Intake intake, Log log, Receipts receipts, Committer committer, SharedPools threads, Clock clock) {
        this.intake = intake;
        this.log = log;
        this.receipts = receipts;
        this.committer = committer;
        this.threads = threads;
        this.clock = clock;
    }

    /** Matches the messages and stores them, all or none. They are on disk when the future completes. */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is unwrapped.
    public CompletableFuture<Receipt> publish(Caller caller, Publication publication) {
        long arrivedAt = pulse.now();
        return publishing.track(() -> threads.matching()
                .supply(() -> matchAndQueue(caller, publication, arrivedAt))
                .thenCompose(queued -> queued));
    }

    /**
     * Publishes as the administrator, in the same commit as the guard's own writes, unless the guard says no. A payload
     * that is refused for what it holds is left out, and the guard is told why. Any other failure publishes nothing.
     *
     * @return those causes by the index of their payload, or nothing if the guard said no
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is unwrapped.
    public CompletableFuture<Optional<SortedMap<Integer, String>>> publishIf(
            List<Payload> payloads, BiPredicate<Transaction, SortedMap<Integer, String>> guard) {
        long arrivedAt = pulse.now();
        return publishing.track(() -> threads.matching()
                .supply(() -> matchEachAndQueue(payloads, guard, arrivedAt))
                .thenCompose(queued -> queued));
    }

    /** Returns the publications that are being matched or committed. */
    public InFlight publishing() {
        return publishing;
    }

    public Pulse pulse() {
        return pulse;
    }

    public CompletableFuture<StoredMessage> get(Caller caller, long id, Reservation reservation) {
        return threads.reading().supply(() -> {
            caller.requireAdministrator("read messages by their id");
            return log.message(id, reservation)
                    .orElseThrow(() -> Kind.NOT_FOUND.because("there is no message '" + id + "'"));
        });
    }

    private CompletableFuture<Receipt> matchAndQueue(Caller caller, Publication publication, long arrivedAt) {
        caller.requirePublisher();
        log.requireRoom();
        committer.requireRoom();
        intake.admit(caller, publication);
        String key = publication.idempotencyKey();
        Receipts.Claim claim = key == null ? null : Receipts.claim(intake.publisherId(caller), key, publication);
        List<Matched> messages;
        try {
            messages = intake.match(caller, publication);
        } catch (Refusal refusal) {
            if (claim == null) {
                throw refusal;
            }
            // The schema or the pattern may have changed since this very request was published.
            return committer
                    .submit(0, transaction -> receipts.repeated(transaction, claim))
                    .thenApply(receipt -> receipt.orElseThrow(() -> refusal));
        }
        long weight = messages.stream().mapToLong(Matched::weight).sum();
        if (claim == null) {
            return committer.submit(weight, transaction -> append(transaction, messages, arrivedAt));
        }

        return committer
                .submit(
                        weight,
                        transaction ->
                                receipts.once(transaction, claim, () -> append(transaction, messages, arrivedAt)))
                .thenApply(receipt -> receipt.orElseThrow(() ->
                        Kind.UNPROCESSABLE.because("the idempotency key '" + key + "' was used for another request")));
    }

    private CompletableFuture<Optional<SortedMap<Integer, String>>> matchEachAndQueue(
            List<Payload> payloads, BiPredicate<Transaction, SortedMap<Integer, String>> guard, long arrivedAt) {
        List<Matched> messages = new ArrayList<>();
        SortedMap<Integer, String> refusals = new TreeMap<>();
        for (int i = 0; i < payloads.size(); i++) {
            Payload payload = payloads.get(i);
            log.requireRoom();
            try {
                messages.addAll(intake.match(Caller.Administrator.ADMINISTRATOR, new Publication(payload, null)));
            } catch (Refusal refusal) {
                if (!FAULTS_OF_CONTENT.contains(refusal.kind())) {
                    throw refusal;
                }
                refusals.put(i, refusal.detail());
            }
        }
        return committer.submit(messages.stream().mapToLong(Matched::weight).sum(), transaction -> {
            if (!guard.test(transaction, refusals)) {
                return Optional.empty();
            } else if (!messages.isEmpty()) {
                append(transaction, messages, arrivedAt);
            }
            return Optional.of(refusals);
        });
    }

    private Receipt append(Transaction transaction, List<Matched> messages, long arrivedAt) {
        long matches = messages.stream().mapToLong(Matched::matchCount).sum();
        transaction.afterCommit(() -> pulse.stored(messages.size(), matches, arrivedAt));
        return new Receipt(
                log.append(transaction, clock.instant(), messages),
                messages.size(),
                log.settlesLater() ? Receipt.UNKNOWN : matches);
    }
}
