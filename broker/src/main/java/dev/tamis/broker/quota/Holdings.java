package dev.tamis.broker.quota;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.Engine;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Standing;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The quotas on what a subscriber's subscriptions add up to. Each charge is in its subscription's row, so it ends with
 * the subscription however that ends, and there is no total to keep in step.
 */
public final class Holdings {
    private final Database database;
    private final Engine<Long> engine;
    private final Tenancy tenancy;

    public Holdings(Database database, Engine<Long> engine, Tenancy tenancy) {
        this.engine = engine;
        this.database = database;
        this.tenancy = tenancy;
    }

    /** Keeps a tenant whose quota is 0 out of Saxon altogether. Call it before compiling, which may run Saxon already. */
    public void requireEvaluable(Account account, Definition condition) {
        if (tenancy.amount(Quota.EVALUATED, account.profile()) == 0 && engine.isEvaluated(condition)) {
            throw Kind.CONFLICT.because(Quota.EVALUATED.passedBy(account.name(), 0));
        }
    }

    /** Throws if the caller could never register the condition, and so may not preview or explain it either. */
    public void requireTriable(Caller caller, Optional<Account> owner, Definition condition) {
        if (caller instanceof Caller.Administrator || owner.isEmpty()) {
            return;
        }
        requireEvaluable(owner.get(), condition);
        int amount = tenancy.amount(Quota.MEMORY, owner.get().profile());
        try {
            if (engine.compile(condition, engine.schema(), Standing.NEW).bytes() > amount) {
                throw Kind.CONFLICT.because(Quota.MEMORY.passedBy(owner.get().name(), amount));
            }
        } catch (InvalidCondition e) {
            throw Refusal.of("", e);
        }
    }

    /**
     * Throws unless there is room for the charge, in place of what the id has now. It needs the registrar's turn.
     *
     * @param unsaved what other ids of the subscriber are about to be charged, in place of what is stored for them
     */
    public void requireRoom(Account account, String id, Charge charge, Map<String, Optional<Charge>> unsaved) {
        Map<Quota, Long> others = new EnumMap<>(sum(
                account, Stream.concat(Stream.of(id), unsaved.keySet().stream()).toList()));
        unsaved.values().stream()
                .flatMap(Optional::stream)
                .forEach(other ->
                        other.amounts().forEach((quota, amount) -> others.merge(quota, (long) amount, Long::sum)));
        charge.amounts().forEach((quota, more) -> {
            int amount = tenancy.amount(quota, account.profile());
            if (more > 0 && others.getOrDefault(quota, 0L) + more > amount) {
                throw Kind.CONFLICT.because(quota.passedBy(account.name(), amount));
            }
        });
    }

    /** Charges subscriptions, by their keys. This transaction may just have written them. */
    public static void charge(Transaction transaction, Map<Long, Charge> charges) {
        transaction.flush();
        charges.forEach((key, charge) -> transaction.defer(
                """
                UPDATE subscriptions SET charged_characters = ?, charged_unindexed = ?, charged_evaluated = ?,
                    charged_memory = ?
                WHERE subscriber_id = ? AND number = ?""",
                charge.characters(),
                charge.unindexed() ? 1 : 0,
                charge.evaluated() ? 1 : 0,
                charge.memory(),
                Keys.subscriberOf(key),
                Keys.numberOf(key)));
    }

    /** Returns the keys of those that are charged, among the subscriptions from one subscriber's id to another's. */
    public Set<Long> chargedBetween(int firstSubscriber, String firstId, int lastSubscriber, String lastId) {
        return database.read(sql -> sql.select("""
                        SELECT subscriber_id, delivery, number FROM subscriptions
                        WHERE retired_at IS NULL AND (subscriber_id, name) >= (?, ?) AND (subscriber_id, name) <= (?, ?)
                        AND charged_characters IS NOT NULL""", firstSubscriber, firstId, lastSubscriber, lastId)
                .map((row, context) -> Keys.key(Keys.inbox(row.getInt(1), row.getInt(2)), row.getLong(3)))
                .set());
    }

    /** Returns the numbers of the subscriptions in force that the subscriber made with its own token. */
    Set<Long> chargedNumbers(Account account) {
        return database.read(
                sql -> sql.select("""
                        SELECT number FROM subscriptions
                        WHERE subscriber_id = ? AND retired_at IS NULL AND charged_characters IS NOT NULL""", account.id()).mapTo(long.class).set());
    }

    Map<Quota, Long> of(Account account) {
        return sum(account, List.of(""));
    }

    private Map<Quota, Long> sum(Account account, List<String> exceptIds) {
        return database.read(sql -> sql.select("""
                        SELECT count(*), sum(charged_unindexed), sum(charged_evaluated), sum(charged_characters),
                    sum(charged_memory)
                        FROM subscriptions
                        WHERE subscriber_id = :subscriber AND name NOT IN (<ids>) AND retired_at IS NULL
                        AND charged_characters IS NOT NULL""")
                .bind("subscriber", account.id())
                .bindList("ids", exceptIds)
                .map((row, context) -> Map.of(
                        Quota.SUBSCRIPTIONS,
                        row.getLong(1),
                        Quota.UNINDEXED,
                        row.getLong(2),
                        Quota.EVALUATED,
                        row.getLong(3),
                        Quota.CHARACTERS,
                        row.getLong(4),
                        Quota.MEMORY,
                        row.getLong(5)))
                .one());
    }
}
