package dev.tamis.engine;

import dev.tamis.engine.index.ClusterIndex;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.table.Bits;
import dev.tamis.engine.xpush.Generation;
import dev.tamis.engine.xpush.GenerationBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an XPush generation over the subscriptions that test only a message's shape. Only the writer uses it.
 *
 * <p>A new shape goes to the main index like any subscription, and a removed one is masked by its version. When enough
 * of either have piled up, all shapes move, a few at a time, to an index of their own and into a new generation. A
 * match then consults either the generation's machine or that index, so the machine can be off at any moment.
 */
final class Shapes {
    /** With fewer, the index is about as fast as the machine's pass over the tape. */
    private static final int MIN_SHAPES = 256;

    private static final int MOVES_PER_STEP = 1_024;

    private static final int RULE_BYTES = 200;

    private final Structures structures;
    private final Tuning tuning;
    private final ClusterIndex main;
    private final Bits live = new Bits();
    private @Nullable Frozen frozen;
    private Bits frozenSlots = new Bits();
    private int frozenLive;
    private @Nullable Building building;
    private List<ClusterIndex> indexes;

    /** A generation, and the index that holds exactly its shapes. */
    record Frozen(Generation generation, ClusterIndex index) {}

    /** Moves a slot to an index, and returns its new slot. */
    interface Mover {
        int move(int slot, ClusterIndex target);
    }

    Shapes(Structures structures, Tuning tuning, ClusterIndex main) {
        this.structures = structures;
        this.tuning = tuning;
        this.main = main;
        indexes = List.of(main);
    }

    void add(int slot) {
        live.set(slot);
    }

    boolean has(int slot) {
        return live.has(slot);
    }

    void remove(int slot) {
        if (live.clear(slot) && frozenSlots.has(slot)) {
            frozenLive--;
        }
    }

    /** Returns the indexes that no machine stands in for. */
    List<ClusterIndex> indexes() {
        return indexes;
    }

    @Nullable
    Frozen frozen() {
        return frozen;
    }

    /** Returns about what their rules take, or will once they are frozen. */
    long bytes() {
        return (long) RULE_BYTES * live.size();
    }

    int frozenCount() {
        return frozenLive;
    }

    /** Returns whether a generation is being built, or should be: unfrozen shapes cost far more than frozen ones. */
    boolean isDue() {
        int unfrozen = live.size() - frozenLive;
        int removed = frozenSlots.size() - frozenLive;
        return building != null
                || switch (tuning.xpush()) {
                    case NEVER -> false;
                    case ALWAYS -> unfrozen + removed > 0;
                    case AUTOMATIC ->
                        unfrozen >= Math.max(MIN_SHAPES, frozenLive / 16) || removed * 2 > frozenSlots.size();
                };
    }

    /** Does a little of the work on the next generation. */
    void step(Mover mover) {
        if (building == null) {
            building = new Building(structures.newIndex(tuning), new GenerationBuilder(structures.nfa()));
            indexes = List.of(main, building.index);
        }
        for (int moves = 0; moves < MOVES_PER_STEP; moves++) {
            int slot = live.next(building.next);
            while (slot >= 0 && building.slots.has(slot)) {
                slot = live.next(slot + 1);
            }
            if (slot < 0) {
                finish(building);
                return;
            }
            building.next = slot + 1;
            building.add(mover.move(slot, building.index));
        }
    }

    private void finish(Building built) {
        frozen = built.slots.size() == 0 ? null : new Frozen(built.rules.build(), built.index);
        frozenSlots = built.slots;
        frozenLive = 0;
        for (int slot = frozenSlots.next(0); slot >= 0; slot = frozenSlots.next(slot + 1)) {
            frozenLive += live.has(slot) ? 1 : 0;
        }
        structures.slots().unreserveAllBut(frozenSlots);
        building = null;
        indexes = List.of(main);
    }

    private final class Building {
        final ClusterIndex index;
        final GenerationBuilder rules;
        final Bits slots = new Bits();
        int next;

        Building(ClusterIndex index, GenerationBuilder rules) {
            this.index = index;
            this.rules = rules;
        }

        /** A shape's program ends with its one residual. The slot must not pass to another while rules name it. */
        void add(int slot) {
            int[] program = structures.slots().program(slot);
            rules.add(slot, structures.programs().residual(PrefilterCode.operand(program, program.length - 1)));
            slots.set(slot);
            structures.slots().reserve(slot);
        }
    }
}
