package dev.tamis.broker.window;

import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.broker.log.Entry;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.MatchList;
import dev.tamis.broker.window.SubscriptionNames.Label;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one inbox that match some of its subscriptions. A subscriber's webhooks share an inbox, as do its SOAP
 * sinks, and each passes over what is for the others.
 */
public final class InboxSource extends Source {
    private final SubscriptionNames names;
    private final String subscriber;
    private final int inbox;
    private final Predicate<Label> own;
    private final BooleanSupplier sole;

    /** Takes which subscriptions are its own, and whether that is all of them. */
    public InboxSource(
            Log log,
            SubscriptionNames names,
            String identity,
            String subscriber,
            int inbox,
            Predicate<Label> own,
            BooleanSupplier sole) {
        super(log, identity);
        this.names = names;
        this.subscriber = subscriber;
        this.inbox = inbox;
        this.own = own;
        this.sole = sole;
    }

    @Override
    public CompletableFuture<Boolean> await(long after) {
        return log.await(inbox, after);
    }

    @Override
    public long skipLost(long after) {
        return log.skipLost(inbox, after);
    }

    @Override
    Found examine(long after, int limit) {
        Log.Found candidates = log.find(inbox, after, limit);
        long[] all = candidates.entries();
        LongArrayList entries = new LongArrayList(all.length);
        if (all.length == 0 || sole.getAsBoolean()) {
            entries.add(all);
        } else {
            log.forEachMatchList(all, (matches, entry) -> {
                if (!idsIn(matches).isEmpty()) {
                    entries.add(entry);
                }
            });
        }
        boolean more = all.length == limit;
        return new Found(
                entries, more ? all[limit - 1] : Math.max(after, candidates.head()), entries.size() < all.length, more);
    }

    @Override
    boolean skipped(long after, long through) {
        return log.skips().lastBetween(inbox, after, through) > after;
    }

    @Override
    @Nullable
    Item item(Entry entry, boolean gap) {
        Map<Long, String> ids = idsIn(entry.matches());
        return ids.isEmpty() ? null : item(entry.notifying(subscriber, ids), null, gap);
    }

    private Map<Long, String> idsIn(MatchList matches) {
        Map<Long, String> ids = new LinkedHashMap<>();
        names.labelsOf(matches.keysIn(inbox)).forEach((key, label) -> {
            if (own.test(label)) {
                ids.put(key, label.id());
            }
        });
        return ids;
    }
}
