package dev.tamis.engine;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.tamis.engine.index.Selection;
import dev.tamis.engine.table.PersistentArray;
import java.util.HashMap;
import java.util.Map;

/** Times a judge, slot by slot. A residual that several share is charged to the first that needs it. */
final class TimedJudge implements Selection.Judge {
    private final Selection.Judge timed;
    private final IntLongHashMap nanosBySlot = new IntLongHashMap();

    TimedJudge(Selection.Judge timed) {
        this.timed = timed;
    }

    @Override
    public void prefetch(int[] slots, int count) {
        timed.prefetch(slots, count);
    }

    @Override
    public boolean accepts(int slot) {
        long start = System.nanoTime();
        boolean accepts = timed.accepts(slot);
        nanosBySlot.addTo(slot, System.nanoTime() - start);
        return accepts;
    }

    <K> Map<K, Long> nanos(PersistentArray<K> keys) {
        Map<K, Long> byKey = new HashMap<>();
        for (var entry : nanosBySlot) {
            byKey.merge(Crossing.keyOf(keys.get(entry.key)), entry.value, Long::sum);
        }
        return byKey;
    }
}
