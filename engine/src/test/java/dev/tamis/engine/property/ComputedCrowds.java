package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Crowds that share formulas, of the message or of its items, with numbers so few that bounds are often met exactly. */
final class ComputedCrowds extends Crowd {
    private static final Term A = Term.path("a");
    private static final Term B = Term.path("b");
    private static final List<String> EXTREMES = List.of(
            "1e2000",
            "-1e2000",
            "1e-2000",
            "1e-320",
            "1e99",
            "0.30000000000000004",
            "0." + "3".repeat(40),
            "2." + "9".repeat(120),
            "x");

    ComputedCrowds(Dice dice) {
        super(dice);
    }

    /** Tests of the items of orders, where an item may have several values, or items of its own. */
    static Source orders(Dice dice) {
        ComputedCrowds crowd = new ComputedCrowds(dice);
        return new Source(
                () -> Subscription.of(crowd.ofOrder(), dice), () -> crowd.order(false), () -> crowd.order(true));
    }

    /** XPaths on the same orders. */
    static Source elements(Dice dice) {
        ComputedCrowds crowd = new ComputedCrowds(dice);
        Supplier<Message> order = () -> new Message("<m>" + crowd.item(true, false, 2) + "</m>");
        return new Source(
                () -> Subscription.ofXPath(crowd.xpath(), Map.of(), false).orElseThrow(), order, order);
    }

    @Override
    Filter filter() {
        return perhapsOnSite(
                switch (dice.below(10)) {
                    case 0 -> Filter.and(test(), test());
                    case 1 -> new Filter.Or(List.of(test(), test()));
                    case 2 -> new Filter.Not(dice.oneIn(2) ? test() : Filter.and(test(), test()));
                    default -> test();
                });
    }

    @Override
    Map<String, List<String>> fields(boolean shifted) {
        return Map.of("site", site(shifted), "a", numbers(shifted), "b", numbers(shifted), "sku", values(this::sku));
    }

    private Filter test() {
        Term shared = shared();
        return switch (dice.below(14)) {
            case 0, 1, 2 -> bounded(shared, constant(), constant());
            case 3, 4, 5 -> bounded(withConstants(shared), constant(), constant());
            case 6, 7 -> bounded(dice.oneOf(A, withConstants(A)), withConstants(B), withConstants(B));
            case 8 ->
                new Filter.Test(
                        dice.oneIn(2) ? shared : withConstants(shared),
                        new Filter.In(dice.several(1, 3, this::constant)),
                        dice.oneIn(4));
            case 9 -> dice.oneIn(2) ? bounded(A, B, shared) : new Filter.Distinct(A, B, dice.oneIn(2));
            case 10 -> new Filter.Not(bounded(dice.oneOf(A, shared, withConstants(shared)), constant(), constant()));
            case 11 -> new Filter.IsNull(Term.path("b"), dice.oneIn(3));
            case 12 ->
                Filter.test(
                        Term.call("upper", Term.call("lower", Term.path("sku"))),
                        new Filter.Like(dice.oneOf("K%", "%", "") + dice.below(4), "", false));
            default -> bounded(A, constant(), constant());
        };
    }

    private Term shared() {
        return switch (dice.below(10)) {
            case 0, 1 -> new Term.Arithmetic(A, '*', B);
            case 2 -> new Term.Arithmetic(new Term.Arithmetic(A, '-', B), '/', B);
            case 3 -> Term.call("abs", A);
            case 4 -> Term.call("length", A);
            case 5 -> new Term.Count(Term.path("a"));
            case 6 -> new Term.Arithmetic(A, '%', Term.number(3));
            case 7 -> new Term.Arithmetic(B, dice.oneOf('+', '-'), A);
            default -> A;
        };
    }

    private Term withConstants(Term term) {
        char operator = dice.oneOf('+', '-', '*', '*', '/');
        Term once = dice.oneIn(3)
                ? new Term.Arithmetic(constant(), operator, term)
                : new Term.Arithmetic(term, operator, constant());
        return switch (dice.below(10)) {
            case 0, 1 -> withConstants(once);
            case 2 -> Term.call("abs", once);
            case 3 -> new Term.Minus(once);
            case 4 -> new Term.Arithmetic(once, dice.oneOf('+', '-', '*', '/'), B);
            default -> once;
        };
    }

    private Term constant() {
        return Term.number(dice.oneIn(40) ? dice.pick(EXTREMES.subList(0, EXTREMES.size() - 1)) : number());
    }

    private String number() {
        return dice.oneIn(4) ? dice.oneOf("0.1", "0.3", "1.1", "1.5", "3.3", "10", "0") : "" + dice.between(-4, 6);
    }

    private List<String> numbers(boolean shifted) {
        return values(() -> dice.oneIn(shifted ? 4 : 20) ? dice.pick(EXTREMES) : number());
    }

    private String sku() {
        return "k" + dice.below(4);
    }

    private Filter ofOrder() {
        Term.Path items = Term.path("items");
        Filter any = new Filter.Any(items, ofItem());
        return perhapsOnSite(
                switch (dice.below(12)) {
                    case 0 -> new Filter.All(items, dice.oneIn(2) ? test() : ofItem());
                    case 1 -> new Filter.Not(any);
                    case 2 -> Filter.and(any, new Filter.Any(items, ofItem()));
                    case 3 -> new Filter.Or(List.of(any, new Filter.Any(items, ofItem())));
                    case 4 -> Filter.and(any, bounded(Term.path("items", "a"), constant(), constant()));
                    default -> any;
                });
    }

    private Filter ofItem() {
        Filter sku = equal("sku", sku());
        Filter above = Filter.compare(dice.oneOf(A, new Term.Arithmetic(A, '*', B)), dice.oneOf(">", "<="), constant());
        return switch (dice.below(10)) {
            case 0 -> test();
            case 1, 2 -> Filter.and(sku, test());
            case 3 -> Filter.and(bounded(A, constant(), constant()), bounded(B, constant(), constant()));
            case 4 -> Filter.and(new Filter.Or(List.of(sku, equal("sku", sku()))), above);
            case 5 -> new Filter.Or(List.of(Filter.and(sku, above), test()));
            case 6 -> Filter.and(sku, new Filter.Any(Term.path("items"), dice.oneIn(2) ? test() : ofItem()));
            default -> Filter.and(sku, above);
        };
    }

    private String xpath() {
        String path = dice.oneOf("/m/items", "//items", "//items", "/m//items", "//items/items");
        String predicate = dice.joined(1, 3, dice.oneOf(" and ", "][", " and ", " or "), this::predicate);
        return (dice.oneIn(8) ? "not(%s[%s])" : "%s[%s]").formatted(path, predicate);
    }

    private String predicate() {
        String bound = dice.oneOf(" > ", " <= ", " = ") + dice.between(-4, 6);
        return switch (dice.below(10)) {
            case 0, 1, 2 -> dice.oneOf("", "", "items/") + "sku = '" + sku() + "'";
            case 3, 4 -> dice.oneOf("a", "b", "items/a") + bound;
            case 5 -> "not(a" + bound + ")";
            case 6 -> "count(a) + count(b)" + bound;
            case 7 -> "number(a[1]) * number(b[1])" + bound;
            case 8 -> "a[number(.)" + bound + "]";
            default -> "(every $i in items satisfies $i/sku = '" + sku() + "')";
        };
    }

    private Message order(boolean shifted) {
        boolean xml = dice.oneIn(4);
        String order = item(xml, shifted, 2);
        return new Message(xml ? "<m>" + order + "</m>" : order);
    }

    private String item(boolean xml, boolean shifted, int levels) {
        Map<String, List<String>> fields = fields(shifted);
        List<String> parts = new ArrayList<>();
        for (String name : List.of("site", "sku", "a", "b")) {
            List<String> values = fields.get(name).stream()
                    .map(value -> xml ? value : Markup.jsonValue(value, dice))
                    .toList();
            parts.add(member(xml, name, values));
        }
        int most = levels == 2 ? 5 : levels;
        parts.add(member(
                xml, "items", dice.several(0, most, () -> dice.oneIn(12) ? "null" : item(xml, shifted, levels - 1))));
        return xml ? String.join("", dice.shuffled(parts)) : "{" + String.join(",", dice.shuffled(parts)) + "}";
    }

    private static String member(boolean xml, String name, List<String> values) {
        if (xml) {
            return values.stream()
                    .map(value -> "<" + name + ">" + value + "</" + name + ">")
                    .collect(Collectors.joining());
        }
        return '"' + name + "\":" + (values.size() == 1 ? values.get(0) : values.toString());
    }
}
