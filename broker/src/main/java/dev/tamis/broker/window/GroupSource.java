package dev.tamis.broker.window;

import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.log.Entry;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.MatchList;
import dev.tamis.broker.log.Skips;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The entries that go to the inbox of any subscriber with some name, or some start of a name. It reads the whole log. */
public final class GroupSource extends Source {
    private final Accounts accounts;
    private final MatchWriter writer;
    private final Predicate<String> selects;

    // By subscriber id, since neither an id nor its name ever changes. Guarded by this.
    private final BitSet known = new BitSet();
    private final BitSet members = new BitSet();
    private long deletions;

    /** Takes a name, or a prefix and {@code *}. */
    public GroupSource(Log log, Accounts accounts, MatchWriter writer, String identity, String subscribers) {
        super(log, identity);
        this.accounts = accounts;
        this.writer = writer;
        String prefix = subscribers.substring(0, subscribers.length() - 1);
        selects = subscribers.endsWith("*") ? name -> name.startsWith(prefix) : subscribers::equals;
    }

    @Override
    public CompletableFuture<Boolean> await(long after) {
        return log.await(Skips.EVERY_INBOX, after);
    }

    @Override
    public long skipLost(long after) {
        return log.skipLost(this::isOwn, after);
    }

    @Override
    Found examine(long after, int limit) {
        long head = log.head();
        LongArrayList entries = new LongArrayList();
        long through = log.forEachMatchList(after, head, limit, (matches, entry) -> {
            if (concerns(matches)) {
                entries.add(entry);
            }
        });
        return new Found(entries, through, log.entriesBetween(after, through) > entries.size(), through < head);
    }

    @Override
    boolean skipped(long after, long through) {
        return log.skips().anyBetween(this::isOwn, after, through);
    }

    @Override
    @Nullable
    Item item(Entry entry, boolean gap) {
        Item.Matches matches = writer.write(ownKeys(entry.matches()), entry.results());
        return matches == null ? null : item(entry.notifying("", Map.of()), matches, gap);
    }

    private synchronized boolean concerns(MatchList matches) {
        forgetDeleted();
        return matches.anyInbox(this::isMember);
    }

    private synchronized LongArrayList ownKeys(MatchList matches) {
        forgetDeleted();
        LongArrayList keys = new LongArrayList(matches.byteCount() / 2);
        matches.forEachKey(key -> {
            if (isMember(Keys.inboxOf(key))) {
                keys.add(key);
            }
        });
        return keys;
    }

    private synchronized boolean isOwn(int inbox) {
        forgetDeleted();
        return isMember(inbox);
    }

    /** The number of a subscriber's own inbox is its id. Those of its webhooks and its email are above all ids. */
    private boolean isMember(int inbox) {
        if (inbox > Keys.LAST_SUBSCRIBER) {
            return false;
        }
        if (!known.get(inbox)) {
            accounts.withId(inbox).ifPresent(account -> {
                known.set(inbox);
                members.set(inbox, selects.test(account.name()));
            });
        }
        return members.get(inbox);
    }

    private void forgetDeleted() {
        if (deletions != accounts.deletions()) {
            deletions = accounts.deletions();
            known.clear();
            members.clear();
        }
    }
}
