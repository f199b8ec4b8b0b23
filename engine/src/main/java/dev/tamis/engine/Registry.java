package dev.tamis.engine;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.context.ContextIndex;
import dev.tamis.engine.index.ClusterIndex;
import dev.tamis.engine.index.Slots;
import dev.tamis.engine.language.On;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.prefilter.Fences;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.table.Bits;
import dev.tamis.engine.table.IdIndex;
import dev.tamis.engine.table.PersistentArray;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The writer's side of an engine: which key has which slot, and the life of a slot. All of it is guarded by the
 * engine's write lock, apart from {@link #current}.
 *
 * <p>A change files new slots in the shared structures, where no reader heeds them, and then publishes a version whose
 * keys have the new slots and lack the old. The old ones are <em>retired</em>: their rows, terms and paths stay until
 * every match that pinned an earlier version has ended.
 */
final class Registry<K> implements Changes<K> {
    /** Each of these is copied when one more comes, so further equal paths go to a bucket, which is made for crowds. */
    private static final int MAX_ACCEPTED_AT_NODE = 16;

    private final Structures structures;
    private final boolean areasAreTerms;
    private final boolean usesTrails;
    private final Slots slots;
    private final ClusterIndex index;
    private final Shapes shapes;
    private final @Nullable Lookahead<K> lookahead;
    private final ContextIndex contextIndex;
    private final PersistentArray.Draft<K> keys = new PersistentArray.Draft<>();
    private final IdIndex<K> slotsByKey = new IdIndex<>(
            slot -> keys.view().get(slot),
            key -> Crossing.identity(key).hashCode(),
            (one, other) -> Crossing.identity(one).equals(Crossing.identity(other)));
    /** Retired slots whose program lives on in another slot. */
    private final Bits moved = new Bits();

    /** Slots without a context that the index does not narrow down. */
    private final Bits unindexed = new Bits();

    private final Queue<Retired> retired = new ArrayDeque<>();
    private IntArrayList entering = new IntArrayList();
    private IntArrayList leaving = new IntArrayList();
    private int crossings;
    private int leavers;
    private int gates;
    private int unindexedCount;
    private volatile Version<K> current;

    Registry(Structures structures, Tuning tuning) {
        this.structures = structures;
        areasAreTerms = tuning.uses(Tuning.Mechanism.AREA_CELLS);
        usesTrails = tuning.uses(Tuning.Mechanism.TRAILS);
        slots = structures.slots();
        contextIndex = structures.contextIndex();
        index = structures.newIndex(tuning);
        shapes = new Shapes(structures, tuning, index);
        lookahead = tuning.uses(Tuning.Mechanism.LOOKAHEAD)
                ? new Lookahead<>(slotsByKey, structures.vocabulary(), index)
                : null;
        current = version(0);
    }

    Version<K> current() {
        return current;
    }

    Shapes shapes() {
        return shapes;
    }

    @Override
    public boolean put(K own, Compiled subscription) {
        boolean replaces = remove(own);
        K key = subscription.on() == On.MATCH ? own : crossing(own, subscription);
        Condition condition = subscription.condition();
        Path path = Prefilters.purePath(condition);
        PathNode node = path == null ? null : structures.nfa().extend(path);
        int slot;
        if (subscription.subscriber() != null) {
            slot = contextIndex.take(condition, subscription.subscriber(), taken -> index.add(taken, key));
        } else if (node != null && node.acceptedCount() < MAX_ACCEPTED_AT_NODE) {
            slot = slots.take(node);
            mark(slot, Narrowing.isEverywhere(new Prefilter.Present(Objects.requireNonNull(path))));
        } else {
            Prefilter prefilter = usesTrails ? subscription.indexedForm() : Prefilters.of(condition);
            slot = slots.take(write(prefilter));
            mark(slot, !Narrowing.narrows(prefilter));
            index.add(slot, key);
        }
        if (Prefilters.isShape(condition)) {
            shapes.add(slot);
        }
        entering.add(slot);
        register(slot, key);
        return replaces;
    }

    @Override
    public BitSet putAll(List<K> all, List<Compiled> subscriptions) {
        BitSet replacing = new BitSet();
        for (int from = 0; from < all.size(); from += Lookahead.SUBSCRIPTIONS) {
            List<K> some = all.subList(from, Math.min(all.size(), from + Lookahead.SUBSCRIPTIONS));
            List<Compiled> withPrefilter = new ArrayList<>(subscriptions.subList(from, from + some.size()));
            withPrefilter.replaceAll(Compiled::withPrefilter);
            if (lookahead != null) {
                lookahead.fetch(some, withPrefilter);
            }
            for (int i = 0; i < some.size(); i++) {
                replacing.set(from + i, put(some.get(i), withPrefilter.get(i)));
            }
        }
        return replacing;
    }

    @Override
    public boolean remove(K key) {
        int slot = slotsByKey.find(key);
        if (slot >= 0) {
            if (keys.view().get(slot) instanceof Crossing crossing && crossing.gate != Crossing.NO_GATE) {
                unregister(crossing.gate);
                leaving.add(crossing.gate);
            }
            unregister(slot);
            leaving.add(slot);
        }
        return slot >= 0;
    }

    @Override
    public long bytes() {
        return structures.bytes() + shapes.bytes();
    }

    boolean isLive(int slot) {
        return keys.view().has(slot);
    }

    /** Files a subscription anew if that at least halves how often it is looked at, and returns whether it did. */
    boolean moveIfBetter(int slot) {
        boolean better = index.gainFromMoving(slot) >= 2;
        if (better && contextIndex.has(slot)) {
            coverAgain(slot);
        } else if (better) {
            move(slot, index);
        }
        return better;
    }

    /** Replaces a slot by one with the same key and program, filed in that index, and returns the new one. */
    int move(int slot, ClusterIndex target) {
        K key = keys.view().get(slot);
        int fresh = slots.take(slots.program(slot));
        target.add(fresh, key);
        mark(fresh, unindexed.has(slot));
        if (shapes.has(slot)) {
            shapes.add(fresh);
        }
        handOver(key, slot, fresh);
        moved.set(slot);
        leaving.add(slot);
        return fresh;
    }

    /** Replaces the slot of a subscription that reads context by one with a new cover. */
    void coverAgain(int slot) {
        K key = keys.view().get(slot);
        int fresh = contextIndex.takeAgain(slot, taken -> index.add(taken, key));
        handOver(key, slot, fresh);
        leaving.add(slot);
    }

    /** Undoes the puts and removals since the last version. The slots that they took retire unseen. */
    void rollBack() {
        for (int i = 0; i < entering.size(); i++) {
            if (isLive(entering.get(i))) {
                unregister(entering.get(i));
            }
        }
        PersistentArray<K> published = current.keys();
        for (int i = 0; i < leaving.size(); i++) {
            if (published.has(leaving.get(i))) {
                register(leaving.get(i), published.get(leaving.get(i)));
            }
        }
        leaving = entering;
    }

    void publish() {
        long number = current.number() + 1;
        slots.settle(number);
        if (!leaving.isEmpty()) {
            for (int i = 0; i < leaving.size(); i++) {
                slots.retire(leaving.get(i));
                shapes.remove(leaving.get(i));
                contextIndex.retire(leaving.get(i));
            }
            retired.add(new Retired(number, leaving));
            leaving = new IntArrayList();
        }
        entering = new IntArrayList();
        current = version(number);
        contextIndex.published();
    }

    boolean hasRetired() {
        return !retired.isEmpty();
    }

    /** Frees up to that many retired slots, of those that no version from the given one on has. */
    void sweep(long oldestPinned, int most) {
        int swept = 0;
        while (swept < most && !retired.isEmpty() && retired.element().absentFrom() <= oldestPinned) {
            IntArrayList batch = retired.element().slots();
            for (; swept < most && !batch.isEmpty(); swept++) {
                kill(batch.removeLast());
            }
            if (batch.isEmpty()) {
                retired.remove();
            }
        }
        if (swept > 0) {
            publish();
        }
    }

    Figures figures() {
        Version<K> version = current;
        List<ClusterIndex> all = new ArrayList<>(version.indexes());
        if (version.frozen() != null) {
            all.add(version.frozen().index());
        }
        return new Figures(
                version.size(),
                unindexedCount,
                structures.nfa().nameCount(),
                structures.nfa().nodeCount(),
                structures.vocabulary().facetCount(),
                structures.vocabulary().termCount(),
                all.stream().mapToInt(ClusterIndex::clusterCount).sum(),
                structures.programs().residualCount(),
                structures.programs().constantCount(),
                shapes.frozenCount(),
                contextIndex.size(),
                contextIndex.strays(),
                contextIndex.filings());
    }

    @SuppressWarnings("unchecked")
    private K crossing(K key, Compiled subscription) {
        Crossing crossing = new Crossing(key, subscription.on());
        if (subscription.hasGate()) {
            crossing.gate = slots.take(structures.programs().write(Prefilters.of(subscription.onLeaving())));
            entering.add(crossing.gate);
            register(crossing.gate, (K) new Crossing.Gate(crossing));
        }
        return (K) crossing;
    }

    private void mark(int slot, boolean isUnindexed) {
        if (isUnindexed) {
            unindexed.set(slot);
        }
    }

    private void count(int slot, K key, int change) {
        unindexedCount += unindexed.has(slot) || contextIndex.isUnindexed(slot) ? change : 0;
        crossings += key instanceof Crossing ? change : 0;
        leavers += Crossing.onlyLeaves(key) ? change : 0;
        gates += key instanceof Crossing.Gate ? change : 0;
    }

    private int[] write(Prefilter prefilter) {
        return structures
                .programs()
                .write(areasAreTerms ? Fences.asTerms(prefilter, structures.vocabulary()) : prefilter);
    }

    private void kill(int slot) {
        if (!moved.clear(slot)) {
            structures.programs().erase(slots.program(slot));
        }
        unindexed.clear(slot);
        contextIndex.kill(slot);
        slots.kill(slot);
    }

    private void register(int slot, K key) {
        keys.set(slot, key);
        count(slot, key, 1);
        slotsByKey.add(slot);
    }

    private void handOver(K key, int slot, int fresh) {
        count(slot, key, -1);
        count(fresh, key, 1);
        slotsByKey.replace(slot, fresh);
        keys.set(slot, null);
        keys.set(fresh, key);
    }

    private void unregister(int slot) {
        count(slot, keys.view().get(slot), -1);
        slotsByKey.remove(slot);
        keys.set(slot, null);
    }

    private Version<K> version(long number) {
        return new Version<>(
                number,
                keys.seal(),
                slotsByKey.size() - gates,
                slots.limit(),
                structures.vocabulary().termLimit(),
                structures.nfa().changes(),
                shapes.indexes(),
                shapes.frozen(),
                contextIndex.size() > 0,
                crossings > 0,
                leavers > 0,
                bytes());
    }

    private record Retired(long absentFrom, IntArrayList slots) {}
}
