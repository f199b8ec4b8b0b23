package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.toolkit.extract.Rule.Search;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Decides which nodes the queries select, in one pass. Elements, attributes and texts all open and close as nodes.
 *
 * <p>A rule applied at a node starts {@link Watch}es and {@link Reading}s, which end with that node at the latest, and
 * gives a {@link PendingTruth} made of theirs. Each node that a spine reaches gets the conjunction of the verdicts on the
 * way, or the disjunction of those of several ways.
 */
final class Selector {
    private record Ranking(Search search, int parentDepth, Siblings siblings) {}

    private final XMLStreamReader event;
    private final Search[] ofAnyElement;
    private final Map<String, Search[]> ofElements = new HashMap<>();
    private final Search[] ofAttributes;
    private final Search[] ofTexts;

    /** The innermost watch of each search. */
    private final @Nullable Watch[] innermost;

    // These three are stacks, in the order of depth.
    private final List<Watch> watches = new ArrayList<>();
    private final List<Reading> readings = new ArrayList<>();
    private final List<Ranking> rankings = new ArrayList<>();

    private final Selected selected;
    /** The document node has depth 0. */
    private int depth;
    /** The value of the current node, if that is an attribute. */
    private @Nullable String attributeValue;

    Selector(Rules rules, XMLStreamReader event, Selected selected) {
        this.event = event;
        this.selected = selected;
        List<Search> searches = rules.searches();
        innermost = new Watch[searches.size()];
        ofAnyElement = those(searches, NodeKind.ELEMENT, null);
        ofAttributes = searches.stream()
                .filter(search -> search.step().kind() == NodeKind.ATTRIBUTE)
                .toArray(Search[]::new);
        ofTexts = those(searches, NodeKind.TEXT, null);
        for (Search search : searches) {
            if (search.step().name() != null) {
                ofElements.computeIfAbsent(search.step().name(), name -> those(searches, NodeKind.ELEMENT, name));
            }
        }
        follow(rules.root(), PendingTruth.TRUE);
    }

    private static Search[] those(List<Search> searches, NodeKind kind, @Nullable String name) {
        return searches.stream()
                .filter(search -> search.step().kind() == kind)
                .filter(search ->
                        search.step().name() == null || search.step().name().equals(name))
                .toArray(Search[]::new);
    }

    void openElement() {
        depth++;
        String name = event.getLocalName();
        for (Search search : ofElements.getOrDefault(name, ofAnyElement)) {
            if (innermost[search.id()] != null && Rule.fits(search.step(), event.getNamespaceURI(), name)) {
                arrive(search);
            }
        }
    }

    boolean wantsAttributes() {
        return isWatched(ofAttributes);
    }

    /** Opens and closes an attribute of the current element. */
    void attribute(int index) {
        depth++;
        for (Search search : ofAttributes) {
            if (fits(search.step(), index)) {
                attributeValue = event.getAttributeValue(index);
                arrive(search);
            }
        }
        attributeValue = null;
        depth--;
    }

    void endAttributes() {
        for (Search search : ofAttributes) {
            Watch watch = innermost[search.id()];
            if (watch != null && !watch.goesDeep()) {
                watch.end();
            }
        }
    }

    boolean wantsTextNode() {
        return isWatched(ofTexts);
    }

    void openText() {
        depth++;
        for (Search search : ofTexts) {
            arrive(search);
        }
    }

    boolean isReading() {
        return !readings.isEmpty();
    }

    /** Takes a piece of text, and returns how many bytes of text are held for tests. */
    long read(char[] characters, int start, int length) {
        long held = 0;
        for (Reading reading : readings) {
            reading.add(characters, start, length);
            held += reading.size();
        }
        return held;
    }

    /** Closes the current element or text, or at last the document. */
    void close() {
        for (int i = readings.size() - 1; i >= 0 && readings.get(i).depth == depth; i--) {
            readings.remove(i).end();
        }
        for (int i = rankings.size() - 1; i >= 0 && rankings.get(i).parentDepth() == depth; i--) {
            rankings.remove(i).siblings().end();
        }
        for (int i = watches.size() - 1; i >= 0 && watches.get(i).depth == depth; i--) {
            Watch watch = watches.remove(i);
            innermost[watch.search.id()] = watch.outer;
            watch.end();
        }
        depth--;
    }

    /** Ends the searches that can find nothing more, if the document keeps to the order. */
    void endHopeless(OrderCheck order) {
        for (Watch watch : watches) {
            if (watch.isLive() && !order.mayStillBring(watch.search, watch.depth, watch.goesDeep())) {
                watch.end();
            }
        }
        for (Ranking ranking : rankings) {
            if (!order.mayStillBring(ranking.search(), ranking.parentDepth(), false)) {
                ranking.siblings().end();
            }
        }
    }

    private boolean isWatched(Search[] searches) {
        for (Search search : searches) {
            Watch watch = innermost[search.id()];
            if (watch != null && (watch.depth == depth || watch.goesDeep())) {
                return true;
            }
        }
        return false;
    }

    /** Takes the current node, which fits the search's step. */
    private void arrive(Search search) {
        Watch watch = innermost[search.id()];
        if (watch != null && watch.depth == depth) {
            watch = watch.outer;
        }
        if (watch == null || (watch.depth != depth - 1 && !watch.goesDeep()) || !watch.isLive()) {
            return;
        }
        Rule.Ranks ranks = search.ranks();
        if (ranks == null) {
            take(watch, PendingTruth.TRUE);
            return;
        }
        Siblings siblings = siblings(search, ranks);
        if (!siblings.isPast()) {
            PendingTruth filter = test(ranks.filter());
            take(watch, siblings.next(filter));
            watch.endWhenPast(siblings, filter);
        }
    }

    private void take(Watch watch, PendingTruth inRange) {
        if (inRange.truth() == Truth.FALSE) {
            return;
        } else if (watch.findings != null) {
            watch.findings.add(PendingTruth.and(inRange, test(watch.search.then())));
        } else {
            follow(watch.search.then(), PendingTruth.and(watch.verdict, inRange));
        }
    }

    private Siblings siblings(Search search, Rule.Ranks ranks) {
        for (int i = rankings.size() - 1; i >= 0 && rankings.get(i).parentDepth() == depth - 1; i--) {
            if (rankings.get(i).search().id() == search.id()) {
                return rankings.get(i).siblings();
            }
        }
        Siblings siblings = new Siblings(ranks.first(), ranks.last());
        rankings.add(new Ranking(search, depth - 1, siblings));
        return siblings;
    }

    private void follow(Rule spine, PendingTruth guard) {
        if (guard.truth() == Truth.FALSE) {
            return;
        } else if (spine instanceof Search search) {
            start(Watch.onSpine(search, depth, innermost[search.id()], guard));
        } else if (spine instanceof Rule.Select select) {
            selected.add(select.query(), guard);
        } else if (spine instanceof Rule.Guarded guarded) {
            follow(guarded.spine(), PendingTruth.and(guard, test(guarded.predicate())));
        } else {
            ((Rule.Fork) spine).spines().forEach(branch -> follow(branch, guard));
        }
    }

    private PendingTruth test(Rule predicate) {
        if (predicate instanceof Search search) {
            return start(Watch.inPredicate(search, depth, innermost[search.id()])).verdict;
        } else if (predicate instanceof Rule.Value value) {
            return testValue(value);
        } else if (predicate instanceof Rule.Attribute attribute) {
            return testAttributes(attribute);
        } else if (predicate instanceof Rule.And and) {
            PendingTruth all = PendingTruth.TRUE;
            for (int i = 0; i < and.parts().size() && all.truth() != Truth.FALSE; i++) {
                all = PendingTruth.and(all, test(and.parts().get(i)));
            }
            return all;
        } else if (predicate instanceof Rule.Or or) {
            Findings any = new Findings(false);
            for (int i = 0; i < or.parts().size() && any.isOpen(); i++) {
                any.add(test(or.parts().get(i)));
            }
            any.end();
            return any;
        } else if (predicate instanceof Rule.Not not) {
            return test(not.part()).map(Truth::negated);
        } else if (predicate instanceof Rule.Only only) {
            return test(only.search()).map(truth -> truth == Truth.NOTHING ? Truth.FALSE : truth);
        }
        return ((Rule.Fixed) predicate).holds() ? PendingTruth.TRUE : PendingTruth.FALSE;
    }

    private PendingTruth testValue(Rule.Value value) {
        if (attributeValue != null) {
            return Reading.passes(value.test(), attributeValue) ? PendingTruth.TRUE : PendingTruth.FALSE;
        }
        Reading reading = new Reading(value, depth);
        readings.add(reading);
        return reading;
    }

    private PendingTruth testAttributes(Rule.Attribute attribute) {
        PendingTruth any = PendingTruth.FALSE;
        for (int i = 0, count = depth == 0 ? 0 : event.getAttributeCount(); i < count; i++) {
            if (fits(attribute.step(), i)) {
                attributeValue = event.getAttributeValue(i);
                any = PendingTruth.or(any, test(attribute.then()));
                attributeValue = null;
            }
        }
        return any;
    }

    private boolean fits(Step step, int attribute) {
        return Rule.fits(step, event.getAttributeNamespace(attribute), event.getAttributeLocalName(attribute));
    }

    private Watch start(Watch watch) {
        innermost[watch.search.id()] = watch;
        watches.add(watch);
        return watch;
    }
}
