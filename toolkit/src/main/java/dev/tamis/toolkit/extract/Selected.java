package dev.tamis.toolkit.extract;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The queries that may select the node that has just opened, each with its verdict. */
final class Selected {
    private final @Nullable PendingTruth[] verdicts;
    private final IntArrayList queries = new IntArrayList();

    Selected(int queryCount) {
        verdicts = new PendingTruth[queryCount];
    }

    void add(int query, PendingTruth verdict) {
        PendingTruth earlier = verdicts[query];
        verdicts[query] = earlier == null ? verdict : PendingTruth.or(earlier, verdict);
        if (earlier == null) {
            queries.add(query);
        }
    }

    boolean isEmpty() {
        return queries.isEmpty();
    }

    /** Hands each over, and forgets it. */
    void drain(ObjIntConsumer<PendingTruth> taker) {
        for (int i = 0; i < queries.size(); i++) {
            int query = queries.get(i);
            taker.accept(Objects.requireNonNull(verdicts[query]), query);
            verdicts[query] = null;
        }
        queries.elementsCount = 0;
    }
}
