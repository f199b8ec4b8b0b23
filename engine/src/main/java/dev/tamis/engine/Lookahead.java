package dev.tamis.engine;

import dev.tamis.engine.index.ClusterIndex;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.table.IdIndex;
import dev.tamis.engine.terms.TermLookahead;
import dev.tamis.engine.terms.Vocabulary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what filing some subscriptions will read, and changes nothing. Filing one waits for a dozen cache misses, each
 * after the other. Short loops over many let the processor wait for them all at once.
 */
final class Lookahead<K> {
    /** So many subscriptions' terms, clusters and prefilters fit into the cache together. */
    static final int SUBSCRIPTIONS = 64;

    private final IdIndex<K> slotsByKey;
    private final TermLookahead terms;
    private final ClusterIndex index;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private int touched;

    Lookahead(IdIndex<K> slotsByKey, Vocabulary vocabulary, ClusterIndex index) {
        this.slotsByKey = slotsByKey;
        this.terms = new TermLookahead(vocabulary);
        this.index = index;
    }

    void fetch(List<K> keys, List<Compiled> subscriptions) {
        slotsByKey.touch(keys);
        subscriptions.forEach(subscription -> expect(subscription.prefilter()));
        touched += index.touch(terms.fetch());
    }

    private void expect(@Nullable Prefilter prefilter) {
        if (prefilter instanceof Prefilter.HasText has) {
            terms.expect(has.path(), has.extractor(), has.text());
        } else if (prefilter instanceof Prefilter.All all) {
            expectEach(all.parts());
        } else if (prefilter instanceof Prefilter.Any any) {
            expectEach(any.parts());
        } else if (prefilter instanceof Prefilter.Not not) {
            expect(not.part());
        }
    }

    private void expectEach(List<Prefilter> parts) {
        for (int i = 0; i < parts.size(); i++) {
            expect(parts.get(i));
        }
    }
}
