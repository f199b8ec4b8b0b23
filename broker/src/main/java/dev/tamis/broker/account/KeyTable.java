package dev.tamis.broker.account;

import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of read-only keys, and its copy in memory, which any thread reads and which changes only after a commit. */
public final class KeyTable {
    private static final String MIRROR = "read_keys";

    /** A key under the hash of its secret. */
    record Row(String hash, int subscriber, ReadKeys.Key key, Maker maker) {}

    /** The hash of the token that made a key. A key that is older than this record has both, and ends with either. */
    record Maker(@Nullable String subscriber, @Nullable String administrator) {
        boolean isAmong(@Nullable String subscribersHash, String administratorsHash) {
            return (subscriber == null || subscriber.equals(subscribersHash))
                    && (administrator == null || administrator.equals(administratorsHash));
        }
    }

    private final Database database;
    private final Clock clock;
    private final Map<String, Row> byHash = new ConcurrentHashMap<>();

    public KeyTable(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
        read("TRUE").forEach(this::remember);
    }

    /** Gives the keys whose maker is unknown to this administrator, and from then on follows the other nodes' changes. */
    void start(String administratorHash, Runnable ended) {
        if (all().anyMatch(row -> "".equals(row.maker().administrator()))) {
            database.committer()
                    .commit(transaction -> transaction.defer(
                            "UPDATE read_keys SET administrator_token_hash = ? WHERE administrator_token_hash = ''",
                            administratorHash));
            read("TRUE").forEach(this::remember);
        }
        database.peers().mirror(MIRROR, hashes -> {
            Set<String> deleted = new HashSet<>(hashes);
            for (Row row : read("key_hash = ANY(CAST(? AS TEXT[]))", Peers.array(hashes))) {
                remember(row);
                deleted.remove(row.hash());
            }
            deleted.forEach(byHash::remove);
            ended.run();
        });
    }

    Peers peers() {
        return database.peers();
    }

    Optional<Row> find(String hash) {
        return Optional.ofNullable(byHash.get(hash));
    }

    Stream<Row> all() {
        return byHash.values().stream();
    }

    boolean hasExpired(Row row) {
        Instant expires = row.key().expires();
        return expires != null && !clock.instant().isBefore(expires);
    }

    /** Returns whether the key was stored. The test runs in the transaction, where memory has all nodes' commits. */
    boolean insertIf(Row row, BooleanSupplier allowed) {
        Instant expires = row.key().expires();
        return database.committer()
                .submit(0, transaction -> {
                    if (!allowed.getAsBoolean()) {
                        return false;
                    }
                    transaction.defer(
                            """
                    INSERT INTO read_keys (key_hash, subscriber_id, id, made_at, expires_at, subscriber_token_hash,
                        administrator_token_hash)
                    VALUES (?, ?, ?, ?, ?, ?, ?)""",
                            row.hash(),
                            row.subscriber(),
                            row.key().id(),
                            row.key().madeAt().toEpochMilli(),
                            expires == null ? null : expires.toEpochMilli(),
                            row.maker().subscriber(),
                            row.maker().administrator());
                    transaction.afterCommit(() -> remember(row));
                    transaction.announce(MIRROR, row.hash());
                    return true;
                })
                .join();
    }

    /** Deletes those of the rows that pass the test, which also runs in the transaction. */
    void deleteIf(List<Row> rows, Predicate<Row> test) {
        database.committer()
                .commit(transaction -> rows.stream().filter(test).forEach(row -> {
                    transaction.defer("DELETE FROM read_keys WHERE key_hash = ?", row.hash());
                    transaction.afterCommit(() -> byHash.remove(row.hash()));
                    transaction.announce(MIRROR, row.hash());
                }));
    }

    private void remember(Row row) {
        byHash.put(row.hash(), row);
    }

    private List<Row> read(String condition, Object... values) {
        return database.read(sql -> sql.select(
                        "SELECT key_hash, subscriber_id, id, made_at, expires_at, subscriber_token_hash,"
                                + " administrator_token_hash FROM read_keys WHERE " + condition,
                        values)
                .map((row, context) -> new Row(
                        row.getString(1),
                        row.getInt(2),
                        new ReadKeys.Key(
                                row.getString(3),
                                Instant.ofEpochMilli(row.getLong(4)),
                                row.getObject(5) == null ? null : Instant.ofEpochMilli(row.getLong(5))),
                        new Maker(row.getString(6), row.getString(7))))
                .list());
    }
}
