package dev.tamis.engine.terms;

import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.ProbeTable;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The tables that one thread writes and others read without a lock, under Lincheck's model checker: whatever the
 * interleaving, a reader sees the table as it was at some point during its call. The checker assumes sequential
 * consistency, so it says nothing of the choice between plain and ordered accesses.
 */
class InterleavingsTest {
    @ParameterizedTest
    @ValueSource(classes = {Probes.class, Columns.class, Terms.class})
    void readersSeeATableThatOnceWas(Class<?> table) {
        new ModelCheckingOptions()
                .threads(2)
                .actorsBefore(5)
                .actorsPerThread(4)
                .actorsAfter(2)
                .iterations(15 * Integer.getInteger("tamis.soak", 1))
                .invocationsPerIteration(100)
                .check(table);
    }

    /** It starts with four positions, so a few changes make it copy itself. */
    @Param(name = "key", gen = IntGen.class, conf = "1:5")
    public static class Probes {
        private final ProbeTable<Integer> table = new ProbeTable<>();

        @Operation(nonParallelGroup = "writer")
        public void toggle(@Param(name = "key") int key) {
            if (table.get(key) == null) {
                table.put(key, key);
            } else {
                table.remove(key);
            }
        }

        @Operation
        public Integer get(@Param(name = "key") int key) {
            return table.get(key);
        }
    }

    /** Each step is past the end of the array before. */
    @Param(name = "step", gen = IntGen.class, conf = "0:3")
    public static class Columns {
        private final Column<Integer> column = new Column<>();

        @Operation(nonParallelGroup = "writer")
        public void toggle(@Param(name = "step") int step) {
            column.set(20 * step, column.has(20 * step) ? null : step);
        }

        @Operation
        public Integer find(@Param(name = "step") int step) {
            return column.find(20 * step);
        }
    }

    /** Five terms stay, so the next additions make it copy itself while they are looked for. */
    @Param(name = "id", gen = IntGen.class, conf = "4:7")
    public static class Terms {
        private final Facet facet = new Facet(1, null, 0, Vocabulary.NO_FORMULA, null);
        private final TermTable table = new TermTable(new Column<>());

        public Terms() {
            for (int id = 1; id <= 5; id++) {
                toggle(id);
            }
        }

        @Operation(nonParallelGroup = "writer")
        public void toggle(@Param(name = "id") int id) {
            Term term = new Term(id, facet, id, null, 0);
            if (find(id) == TermTable.NONE) {
                table.add(term);
            } else {
                table.remove(term);
            }
        }

        @Operation
        public int find(@Param(name = "id") int id) {
            return table.find(facet.id, id, null, 0, 0);
        }
    }
}
