package dev.tamis.broker.account;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.KeyTable.Maker;
import dev.tamis.broker.account.KeyTable.Row;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keys that can only read one subscriber's inbox, and so may stand in a URL.
 *
 * <p>Changes take turns on one thread, which keeps the limit on their number exact.
 */
public final class ReadKeys implements AutoCloseable {
    /** What is known of a key. Its id names it, and opens nothing. */
    public record Key(String id, Instant madeAt, @Nullable Instant expires) {}

    /** A new key with its secret, which is not kept and cannot be shown again. */
    public record Issued(Key key, String secret) {}

    private static final int KEYS_OF_A_SUBSCRIBER = 100;
    private static final int ENDED_AT_ONCE = 500;
    private static final int ID_LENGTH = 16;

    private final KeyTable table;
    private final Access access;
    private final Clock clock;
    private final WorkerPool thread = Pools.ISSUING_KEYS.start();
    private final PeriodicTask sweeping;

    public ReadKeys(KeyTable table, Access access, Clock clock) {
        this.table = table;
        this.access = access;
        this.clock = clock;
        table.start(access.administratorHash(), access.revocations()::recheck);
        sweeping = new PeriodicTask("sweeping keys", Duration.ofSeconds(1), this::sweep);
    }

    /** Finds whose key this is. */
    public CompletableFuture<Caller> authenticate(String secret) {
        return table.peers().catchUp().thenApply(current -> access.authenticateKey(secret));
    }

    public CompletableFuture<Issued> issue(Caller caller, String subscriber, @Nullable Instant expires) {
        Maker maker = caller instanceof Caller.Subscriber holder
                ? new Maker(holder.tokenHash(), null)
                : new Maker(null, access.administratorHash());
        return thread.supply(() -> {
            Account account = access.require(caller, subscriber, Right.MANAGE);
            Instant now = clock.instant();
            if (expires != null && !expires.isAfter(now)) {
                throw Kind.MALFORMED.because("'expires' is in the past; it is now " + MessageJson.time(now));
            }
            String secret = Tokens.generate();
            String hash = Tokens.hash(secret);
            Key key = new Key(
                    hash.substring(0, ID_LENGTH), now, expires == null ? null : expires.truncatedTo(ChronoUnit.MILLIS));
            if (!table.insertIf(
                    new Row(hash, account.id(), key, maker),
                    () -> keysOf(account).count() < KEYS_OF_A_SUBSCRIBER)) {
                throw Kind.CONFLICT.because("a subscriber has at most " + KEYS_OF_A_SUBSCRIBER + " keys; revoke one");
            }
            return new Issued(key, secret);
        });
    }

    /** Lists the keys that still work, oldest first. */
    public CompletableFuture<List<Key>> list(Caller caller, String subscriber) {
        return thread.supply(() -> keysOf(access.require(caller, subscriber, Right.MANAGE))
                .map(Row::key)
                .sorted(Comparator.comparing(Key::madeAt).thenComparing(Key::id))
                .toList());
    }

    /** Ends a key, and the reads that are waiting with it. */
    public CompletableFuture<Void> revoke(Caller caller, String subscriber, String id) {
        return thread.run(() -> {
            Row key = keysOf(access.require(caller, subscriber, Right.MANAGE))
                    .filter(row -> row.key().id().equals(id))
                    .findAny()
                    .orElseThrow(() -> Kind.NOT_FOUND.because("subscriber '" + subscriber + "' has no key of this id"));
            end(List.of(key), row -> true);
        });
    }

    @Override
    public void close() {
        sweeping.close();
        thread.close();
    }

    private Stream<Row> keysOf(Account account) {
        return table.all().filter(row -> row.subscriber() == account.id() && !hasEnded(row));
    }

    /** Such keys stopped working by themselves. This ends their streams, and frees their rows. */
    private boolean sweep() {
        List<Row> ended =
                table.all().filter(this::hasEnded).limit(ENDED_AT_ONCE).toList();
        if (!ended.isEmpty()) {
            end(ended, this::hasEnded);
        }
        return ended.size() == ENDED_AT_ONCE;
    }

    private boolean hasEnded(Row row) {
        return access.ownerOf(row).isEmpty();
    }

    private void end(List<Row> rows, Predicate<Row> test) {
        table.deleteIf(rows, test);
        access.revocations().recheck();
    }
}
