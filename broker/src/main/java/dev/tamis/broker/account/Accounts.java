package dev.tamis.broker.account;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Checksum;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** The table of subscribers, and its copy in memory, which any thread reads and which changes only after a commit. */
public final class Accounts {
    private static final String MIRROR = "subscribers";
    private static final String SELECT = "SELECT id, name, token_hash, scope, managed, made_after_entry,"
            + " last_subscription, quotas, checksum FROM subscribers WHERE ";
    private static final int IDS_IN_A_QUERY = 500;

    private final Map<String, Account> byName = new ConcurrentHashMap<>();
    private final Map<String, Account> byTokenHash = new ConcurrentHashMap<>();
    private final Map<Integer, Account> byId = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong deletions = new AtomicLong();
    private final Revocations revocations = new Revocations();
    private final Database database;
    private final LongSupplier logHead;

    public Accounts(Database database, LongSupplier logHead) {
        this.logHead = logHead;
        this.database = database;
        read("TRUE").forEach(this::remember);
        database.peers().mirror(MIRROR, this::reread);
    }

    public Optional<Account> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Account> withId(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Collection<Account> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    /** Returns about how much memory they take. */
    public long bytes() {
        return bytes.get();
    }

    /** Grows whenever one is deleted. */
    public long deletions() {
        return deletions.get();
    }

    Revocations revocations() {
        return revocations;
    }

    Optional<Account> withTokenHash(String hash) {
        return Optional.ofNullable(byTokenHash.get(hash));
    }

    /** Returns a subscriber with a fresh id, still to be saved. */
    public Account create(String name) {
        NewNames.require(name);
        long id = lastId.incrementAndGet();
        if (id > Keys.LAST_SUBSCRIBER) {
            throw Kind.CONFLICT.because("all " + Keys.LAST_SUBSCRIBER + " subscriber ids have been used");
        }
        return new Account((int) id, name, null, Profile.DEFAULT, logHead.getAsLong(), 0);
    }

    /**
     * Saves all but the token of a subscriber that is stored already. Tokens are replaced outside the registrar's turn,
     * so what was read before the transaction may be out of date.
     */
    public void save(Transaction transaction, List<Account> accounts) {
        for (int from = 0; from < accounts.size(); from += IDS_IN_A_QUERY) {
            List<Account> some = accounts.subList(from, Math.min(accounts.size(), from + IDS_IN_A_QUERY));
            Map<Integer, Account> stored = stored(
                    transaction,
                    some.stream().map(Account::id).filter(byId::containsKey).toList());
            for (Account account : some) {
                String tokenHash = stored.getOrDefault(account.id(), account).tokenHash();
                write(transaction, account.withTokenHash(tokenHash));
            }
        }
    }

    /** Returns the new token, once it is on disk. That takes no turn, so it waits for no other change to be worked out. */
    public CompletableFuture<String> replaceToken(Caller caller, Account account) {
        String token = Tokens.generate();
        return database.committer()
                .submit(0, transaction -> {
                    Account stored = stored(transaction, List.of(account.id())).get(account.id());
                    if (stored == null
                            || (caller instanceof Caller.Subscriber holder
                                    && !holder.tokenHash().equals(stored.tokenHash()))) {
                        return false;
                    }
                    write(transaction, stored.withTokenHash(Tokens.hash(token)));
                    return true;
                })
                .thenApply(replaced -> {
                    if (!replaced) {
                        throw caller instanceof Caller.Subscriber
                                ? Access.unknownToken()
                                : Access.missing(account.name());
                    }
                    return token;
                });
    }

    private static Map<Integer, Account> stored(Transaction transaction, List<Integer> ids) {
        return ids.isEmpty()
                ? Map.of()
                : transaction
                        .sql()
                        .select(SELECT + "id IN (<ids>)")
                        .bindList("ids", ids)
                        .map((row, context) -> account(row))
                        .collect(Collectors.toMap(Account::id, account -> account));
    }

    private void write(Transaction transaction, Account account) {
        if (account.id() > transaction.get(Counter.SUBSCRIBER)) {
            transaction.set(Counter.SUBSCRIBER, account.id());
        }
        transaction.defer(
                """
                INSERT INTO subscribers (id, name, token_hash, scope, managed, made_after_entry, last_subscription, quotas,
                    checksum)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET token_hash = excluded.token_hash, scope = excluded.scope,
                    managed = excluded.managed, last_subscription = excluded.last_subscription, quotas = excluded.quotas,
                    checksum = excluded.checksum""",
                account.id(),
                account.name(),
                account.tokenHash(),
                account.profile().scope(),
                account.profile().managed(),
                account.madeAfterEntry(),
                account.lastSubscription(),
                account.profile().quotas().text(),
                checksum(account).column());
        transaction.afterCommit(() -> remember(account));
        transaction.announce(MIRROR, account.id());
    }

    /** Deletes the subscriber and all that it owns. What the log says of its id can no longer be reached. */
    public void delete(Transaction transaction, Account account) {
        transaction.defer("DELETE FROM positions WHERE subscriber_id = ?", account.id());
        transaction.defer("DELETE FROM losses WHERE subscriber_id = ?", account.id());
        transaction.defer("DELETE FROM skips WHERE subscriber_id = ?", account.id());
        transaction.defer("DELETE FROM subscriptions WHERE subscriber_id = ?", account.id());
        transaction.defer("DELETE FROM subscribers WHERE id = ?", account.id());
        transaction.afterCommit(() -> forget(account));
        transaction.announce(MIRROR, account.id());
    }

    private List<Account> read(String condition, Object... values) {
        lastId.accumulateAndGet(database.read(Counter.SUBSCRIBER::read), Math::max);
        return database.read(sql -> sql.select(SELECT + condition, values)
                .map((row, context) -> account(row))
                .list());
    }

    private static Account account(ResultSet row) throws SQLException {
        Profile profile = new Profile(row.getString(4), row.getBoolean(5), Quotas.parse(row.getString(8)));
        Account account =
                new Account(row.getInt(1), row.getString(2), row.getString(3), profile, row.getLong(6), row.getLong(7));
        checksum(account).verify(row, 9, "subscriber", account.id());
        return account;
    }

    /** Covers what decides who may read what. */
    private static Checksum checksum(Account account) {
        return Checksum.of(account.id())
                .and(account.name())
                .and(account.tokenHash())
                .and(account.profile().scope())
                .and(account.profile().managed() ? 1 : 0)
                .and(account.madeAfterEntry())
                .and(account.lastSubscription());
    }

    private void reread(Set<String> ids) {
        List<Account> found = read("id = ANY(CAST(? AS BIGINT[]))", Peers.array(ids));
        Set<Integer> deleted = ids.stream().map(Integer::valueOf).collect(Collectors.toCollection(HashSet::new));
        found.forEach(account -> deleted.remove(account.id()));
        deleted.forEach(id -> withId(id).ifPresent(this::forget));
        found.forEach(this::remember);
    }

    private void forget(Account account) {
        byName.remove(account.name());
        Account held = byId.remove(account.id());
        if (held != null) {
            deletions.incrementAndGet();
            bytes.addAndGet(-held.bytes());
            forgetToken(held);
        }
    }

    private void remember(Account account) {
        Account replaced = byId.put(account.id(), account);
        bytes.addAndGet(account.bytes() - (replaced == null ? 0 : replaced.bytes()));
        Account earlier = byName.put(account.name(), account);
        if (account.tokenHash() != null) {
            byTokenHash.put(account.tokenHash(), account);
        }
        if (earlier != null && !Objects.equals(earlier.tokenHash(), account.tokenHash())) {
            forgetToken(earlier);
        }
    }

    private void forgetToken(Account account) {
        if (account.tokenHash() != null) {
            byTokenHash.remove(account.tokenHash());
        }
        revocations.recheck();
    }
}
