package dev.tamis.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares each container with the JDK's, over random changes. */
class TablesTest {
    private final Random random = new Random(1);

    @Test
    void probeTableIsAMap() {
        ProbeTable<Integer> table = new ProbeTable<>();
        Map<Long, Integer> expected = new HashMap<>();
        for (int step = 0; step < 40_000; step++) {
            long key = (random.nextInt(500) + 1L) << (step % 3 * 27);
            if (isGrowing(step)) {
                table.put(key, step);
                expected.put(key, step);
            } else if (expected.remove(key) != null) {
                table.remove(key);
            }
            long other = random.nextInt(500) + 1L;
            assertThat(table.get(other)).isEqualTo(expected.get(other));
            assertThat(table.size()).isEqualTo(expected.size());
        }
    }

    @Test
    void poolSharesEqualValuesWhateverTheirHashes() {
        Pool<String> pool = new Pool<>(value -> value.hashCode() % 7, String::equals);
        Map<String, Integer> ids = new HashMap<>();
        List<String> held = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            if (isGrowing(step) || held.isEmpty()) {
                String value = "v" + random.nextInt(300);
                int id = pool.hold(value);
                assertThat(id).isEqualTo(ids.computeIfAbsent(value, fresh -> id));
                assertThat(pool.get(id)).isEqualTo(value);
                held.add(value);
            } else {
                String value = held.remove(random.nextInt(held.size()));
                boolean last = !held.contains(value);
                assertThat(pool.release(last ? ids.remove(value) : ids.get(value)))
                        .isEqualTo(last);
            }
            assertThat(pool.size()).isEqualTo(ids.size());
        }
    }

    @Test
    void sealedSnapshotsNeverChange() {
        PersistentArray.Draft<Integer> draft = new PersistentArray.Draft<>();
        Map<Integer, Integer> current = new HashMap<>();
        Map<PersistentArray<Integer>, Map<Integer, Integer>> sealed = new IdentityHashMap<>();
        for (int step = 0; step < 2_000; step++) {
            int id = random.nextInt(100) * 1_009;
            Integer value = random.nextInt(4) == 0 ? null : step;
            draft.set(id, value);
            current.put(id, value);
            if (random.nextInt(20) == 0) {
                sealed.put(draft.seal(), new HashMap<>(current));
            }
        }
        sealed.forEach((snapshot, expected) -> IntStream.range(0, 200)
                .map(n -> n * 1_009)
                .forEach(id -> {
                    assertThat(snapshot.has(id) ? snapshot.get(id) : null).isEqualTo(expected.get(id));
                }));
    }

    /** Alternates long phases of mostly adding and mostly removing, so that tables both grow and shrink. */
    private boolean isGrowing(int step) {
        return random.nextInt(20) < (step / 4_000 % 2 == 0 ? 14 : 1);
    }
}
