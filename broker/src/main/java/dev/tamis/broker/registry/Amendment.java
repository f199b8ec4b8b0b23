package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.Profile;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.quota.Charge;
import dev.tamis.broker.quota.Holdings;
import dev.tamis.broker.registry.Registrar.Effect;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Subscriptions to be registered in one commit, one or a million. It is worked out by reading first, so that the
 * committer, which publishers share, only has to write.
 */
final class Amendment {
    private final Accounts accounts;
    private final SubscriptionTable table;
    private final Confinements confinements;
    private final List<Account> owners = new ArrayList<>();
    private final List<Long> retired = new ArrayList<>();
    private final List<Row> added = new ArrayList<>();
    /** The rows that stay, and are compiled anew under a scope that an import has brought. */
    private final List<Row> rescoped = new ArrayList<>();

    private final Map<Long, Charge> charges = new LinkedHashMap<>();
    private boolean createsAny;
    private long newAccountBytes;

    Amendment(Accounts accounts, SubscriptionTable table, Confinements confinements) {
        this.confinements = confinements;
        this.accounts = accounts;
        this.table = table;
    }

    /** Adds all the drafts of one subscriber, which have distinct ids. One that is stored already, and loaded, stays. */
    void add(String subscriber, Collection<Draft> drafts) {
        Account owner = accounts.named(subscriber).orElseGet(() -> accounts.create(subscriber));
        newAccountBytes += accounts.withId(owner.id()).isEmpty() ? owner.bytes() : 0;
        long number = owner.lastSubscription();
        Map<String, Row> stored = number == 0
                ? Map.of()
                : table.find(owner.id(), drafts.stream().map(Draft::id).toList());
        Profile profile = owner.profile();
        int retiredBefore = retired.size();
        for (Draft draft : drafts) {
            profile = confinements.merge(subscriber, profile, draft.profile());
            Row earlier = stored.get(draft.id());
            if (earlier == null) {
                createsAny = true;
            } else if (earlier.json().equals(draft.json()) && earlier.suspension() == null) {
                noteCharge(earlier.key(), draft);
                continue;
            } else {
                retired.add(earlier.key());
            }
            if (++number > Keys.LAST_NUMBER) {
                throw Kind.CONFLICT.because("subscriber '%s' has made the most subscriptions that one ever can, %d"
                        .formatted(subscriber, Keys.LAST_NUMBER));
            }
            long key = Keys.key(Keys.inbox(owner.id(), draft.deliveryCode()), number);
            added.add(new Row(key, draft.id(), draft.json(), null));
            noteCharge(key, draft);
        }
        if (owner.lastSubscription() > 0
                && !Objects.equals(profile.scope(), owner.profile().scope())) {
            Set<Long> replaced = Set.copyOf(retired.subList(retiredBefore, retired.size()));
            table.allOf(owner.id()).stream()
                    .filter(row -> !replaced.contains(row.key()))
                    .forEach(rescoped::add);
        }
        if (number != owner.lastSubscription() || !profile.equals(owner.profile())) {
            owners.add(owner.withLastSubscription(number).withProfile(profile));
        }
    }

    /** Returns whether some id is new to its subscriber. */
    boolean createsAny() {
        return createsAny;
    }

    /** Takes the bytes that the drafts hold meanwhile. */
    Effect effect(long passing) {
        return new Effect(
                owners,
                retired,
                Stream.concat(rescoped.stream(), added.stream()).toList(),
                new Registrar.Weight(!createsAny, newAccountBytes, passing));
    }

    void write(Transaction transaction, Instant now) {
        accounts.save(transaction, owners);
        retired.forEach(key -> table.retire(transaction, key, now));
        transaction.flush(); // An id is free only once its earlier row is retired.
        added.forEach(row -> table.insert(transaction, row));
        table.additions().record(transaction, added);
        Holdings.charge(transaction, charges);
    }

    private void noteCharge(long key, Draft draft) {
        if (draft.charge() != null) {
            charges.put(key, draft.charge());
        }
    }
}
