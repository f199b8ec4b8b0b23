package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists, negations and nested alternatives of which none is rare. With many fields, they have to share axes. */
final class Campaigns extends Crowd {
    private final int fields;

    Campaigns(Dice dice, int fields) {
        super(dice);
        this.fields = fields;
    }

    @Override
    Filter filter() {
        if (dice.oneIn(6)) {
            return new Filter.And(List.of(new Filter.Not(test(1)), new Filter.Not(list(false))));
        }
        List<Filter> tests = new ArrayList<>(dice.several(2, 4, () -> test(2)));
        for (String number : List.of("floor", "age")) {
            if (dice.oneIn(4)) {
                tests.add(bounded(Term.path(number), Term.number(dice.below(4)), Term.number(dice.between(5, 9))));
            }
        }
        return new Filter.And(dice.shuffled(tests));
    }

    private Filter test(int depth) {
        return switch (dice.below(depth == 0 ? 6 : 9)) {
            case 0, 1 -> list(true);
            case 2 -> new Filter.Not(list(false));
            case 6, 7 -> new Filter.Or(dice.several(2, 3, () -> test(depth - 1)));
            case 8 -> new Filter.And(dice.several(2, 3, () -> test(depth - 1)));
            default -> list(false);
        };
    }

    private Filter list(boolean negated) {
        return new Filter.Test(
                Term.path("f" + dice.below(fields)),
                new Filter.In(dice.several(1, 5, () -> new Term.Text(value()))),
                negated);
    }

    /** A few common values get bitmaps, and the many others lists of rows. */
    private String value() {
        return "v" + dice.below(dice.oneIn(3) ? 60 : 4);
    }

    @Override
    Map<String, List<String>> fields(boolean shifted) {
        Map<String, List<String>> all = new HashMap<>();
        for (int field = 0; field < fields; field++) {
            all.put("f" + field, values(() -> shifted ? "v" + dice.below(60) : value()));
        }
        all.put("floor", values(() -> dice.below(10)));
        all.put("age", values(() -> dice.below(10)));
        return all;
    }
}
