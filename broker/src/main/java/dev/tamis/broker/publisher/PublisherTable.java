package dev.tamis.broker.publisher;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.NewNames;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.publisher.Publishers.Profile;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The rows of publishers and patterns, and their copy in memory, which changes only after a commit. */
public final class PublisherTable {
    private static final String MIRROR = "publishers";

    private final Map<String, Publisher> byName = new ConcurrentHashMap<>();
    private final Map<String, Publisher> byTokenHash = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final Database database;

    public PublisherTable(Database database) {
        this.database = database;
        read().forEach(this::remember);
        // Publishers are few, and seldom change.
        database.peers().mirror(MIRROR, ids -> {
            List<Publisher> found = read();
            Set<Long> kept = found.stream().map(Publisher::id).collect(Collectors.toSet());
            all().stream().filter(known -> !kept.contains(known.id())).toList().forEach(this::forget);
            found.stream()
                    .filter(publisher -> ids.contains(Long.toString(publisher.id())))
                    .forEach(this::remember);
        });
    }

    /** Returns the publisher whose token this is, if it is one's. */
    public Optional<Caller> authenticate(String token) {
        return Optional.ofNullable(byTokenHash.get(Tokens.hash(token)))
                .map(publisher -> new Caller.Publisher(publisher.name(), publisher.tokenHash()));
    }

    /** Returns the publisher as it is now, or throws if its token has been replaced since. */
    public Publisher of(Caller.Publisher caller) {
        Publisher publisher = byTokenHash.get(caller.tokenHash());
        if (publisher == null) {
            throw Access.unknownToken();
        }
        return publisher;
    }

    public Optional<Publisher> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Collection<Publisher> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    /** Returns about how much memory all publishers take, with their patterns. */
    public long bytes() {
        return bytes.get();
    }

    /** Returns a publisher with a fresh id, still to be saved. */
    Publisher create(String name, String tokenHash, Profile profile) {
        return new Publisher(lastId.incrementAndGet(), NewNames.require(name), tokenHash, profile, Map.of());
    }

    /** Saves all but the token of a publisher that is stored already. */
    void save(Transaction transaction, Publisher publisher) {
        if (publisher.id() > transaction.get(Counter.PUBLISHER)) {
            transaction.set(Counter.PUBLISHER, publisher.id());
        }
        transaction.defer(
                """
                INSERT INTO publishers (id, name, token_hash, headers, managed, bytes_per_second) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET headers = excluded.headers,
                    managed = excluded.managed, bytes_per_second = excluded.bytes_per_second""",
                publisher.id(),
                publisher.name(),
                publisher.tokenHash(),
                Json.text(publisher.profile().headers()),
                publisher.profile().managed(),
                publisher.profile().bytesPerSecond());
        transaction.announce(MIRROR, publisher.id());
        transaction.afterCommit(() -> revise(publisher));
    }

    /** Returns the new token, once it is on disk. That takes no turn, so it waits for no other change to be worked out. */
    CompletableFuture<String> replaceToken(Caller caller, Publisher publisher) {
        String token = Tokens.generate();
        String hash = Tokens.hash(token);
        String held = caller instanceof Caller.Publisher holder ? holder.tokenHash() : null;
        return database.committer()
                .submit(0, transaction -> {
                    String update =
                            "UPDATE publishers SET token_hash = ? WHERE id = ? AND token_hash = coalesce(?, token_hash)";
                    if (transaction.sql().execute(update, hash, publisher.id(), held) == 0) {
                        return false;
                    }
                    transaction.announce(MIRROR, publisher.id());
                    transaction.afterCommit(
                            () -> named(publisher.name()).ifPresent(known -> remember(known.withTokenHash(hash))));
                    return true;
                })
                .thenApply(replaced -> {
                    if (!replaced) {
                        throw held == null ? missing(publisher.name()) : Access.unknownToken();
                    }
                    return token;
                });
    }

    static Refusal missing(String name) {
        return Kind.NOT_FOUND.because("there is no publisher '" + name + "'");
    }

    void delete(Transaction transaction, Publisher publisher) {
        transaction.defer("DELETE FROM patterns WHERE publisher_id = ?", publisher.id());
        transaction.defer("DELETE FROM publishers WHERE id = ?", publisher.id());
        transaction.announce(MIRROR, publisher.id());
        transaction.afterCommit(() -> forget(publisher));
    }

    void savePattern(Transaction transaction, Publisher publisher, PublicationPattern pattern) {
        transaction.defer("""
                INSERT INTO patterns (publisher_id, name, json) VALUES (?, ?, ?)
                ON CONFLICT (publisher_id, name) DO UPDATE SET json = excluded.json""", publisher.id(), pattern.id(), pattern.json());
        transaction.announce(MIRROR, publisher.id());
        transaction.afterCommit(() -> revise(publisher.withPatterns(all -> all.put(pattern.id(), pattern))));
    }

    void deletePattern(Transaction transaction, Publisher publisher, String id) {
        transaction.defer("DELETE FROM patterns WHERE publisher_id = ? AND name = ?", publisher.id(), id);
        transaction.announce(MIRROR, publisher.id());
        transaction.afterCommit(() -> revise(publisher.withPatterns(all -> all.remove(id))));
    }

    private List<Publisher> read() {
        lastId.accumulateAndGet(database.read(Counter.PUBLISHER::read), Math::max);
        Map<Long, Map<String, PublicationPattern>> patterns = new HashMap<>();
        database.scan(sql -> sql.select("SELECT publisher_id, name, json FROM patterns")
                .map((row, context) -> Map.entry(
                        row.getLong(1),
                        PublicationPattern.read(
                                row.getString(2), row.getString(3).getBytes(StandardCharsets.UTF_8))))
                .forEach(row -> patterns.computeIfAbsent(row.getKey(), id -> new TreeMap<>())
                        .put(row.getValue().id(), row.getValue())));
        return database.read(sql -> sql.select(
                        "SELECT id, name, token_hash, headers, managed, bytes_per_second FROM publishers")
                .map((row, context) -> new Publisher(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        new Profile(
                                Json.readStringsByKey(row.getString(4)),
                                row.getBoolean(5),
                                row.getObject(6) == null ? null : Integer.valueOf(row.getInt(6))),
                        patterns.getOrDefault(row.getLong(1), Map.of())))
                .list());
    }

    private void forget(Publisher publisher) {
        Publisher known = byName.remove(publisher.name());
        if (known != null) {
            byTokenHash.remove(known.tokenHash());
            bytes.addAndGet(-known.bytes());
        }
    }

    /** Keeps the token, which may have been replaced since the change was worked out. */
    private void revise(Publisher publisher) {
        remember(publisher.withTokenHash(
                named(publisher.name()).orElse(publisher).tokenHash()));
    }

    private void remember(Publisher publisher) {
        Publisher earlier = byName.put(publisher.name(), publisher);
        byTokenHash.put(publisher.tokenHash(), publisher);
        bytes.addAndGet(publisher.bytes() - (earlier == null ? 0 : earlier.bytes()));
        if (earlier != null && !earlier.tokenHash().equals(publisher.tokenHash())) {
            byTokenHash.remove(earlier.tokenHash());
        }
    }
}
