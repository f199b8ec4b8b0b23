package dev.tamis.engine;

import dev.tamis.engine.context.ContextIndex;
import dev.tamis.engine.index.ClusterIndex;
import dev.tamis.engine.index.Sharing;
import dev.tamis.engine.index.Slots;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.terms.Vocabulary;

/** The parts of the index that the writer changes and matching threads read. */
record Structures(PathNfa nfa, Vocabulary vocabulary, Programs programs, Slots slots, ContextIndex contextIndex) {
    static Structures create(Settings settings) {
        PathNfa nfa = new PathNfa();
        Vocabulary vocabulary = new Vocabulary(nfa, settings.tuning().uses(Tuning.Mechanism.SUBSTRING_FILTER));
        Programs programs = new Programs(nfa, vocabulary);
        Slots slots = new Slots(nfa);
        return new Structures(
                nfa,
                vocabulary,
                programs,
                slots,
                new ContextIndex(
                        vocabulary,
                        programs,
                        slots,
                        settings.tuning().accuracy(),
                        settings.tuning().coverBytes(),
                        settings.messages().numberLength()));
    }

    ClusterIndex newIndex(Tuning tuning) {
        int few = tuning.uses(Tuning.Mechanism.SHARED_ONLY) ? Sharing.FEW : 1;
        Sharing sharing = new Sharing(
                tuning.uses(Tuning.Mechanism.FORMULAS) ? few : Sharing.NEVER,
                tuning.uses(Tuning.Mechanism.ITEMS) ? few : Sharing.NEVER,
                few);
        ClusterIndex.Uses uses = new ClusterIndex.Uses(
                tuning.clusters(), tuning.uses(Tuning.Mechanism.BITMAPS), tuning.uses(Tuning.Mechanism.SHORT_LISTS));
        return new ClusterIndex(vocabulary, programs, slots, uses, sharing);
    }

    /** Returns about how much memory they take, without the contexts and the covers of their lists. */
    long bytes() {
        long all = nfa.bytes() + vocabulary.bytes() + programs.bytes() + slots.bytes() + contextIndex.bytes();
        return Math.max(0, all - contextIndex.coverBytes());
    }
}
