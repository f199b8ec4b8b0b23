package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.scalar.Functions;
import dev.tamis.engine.language.scalar.Predicates;
import dev.tamis.engine.language.scalar.Scalar;
import dev.tamis.engine.language.scalar.Scalar.AtomicType;
import dev.tamis.engine.language.xpath.Syntax.Route;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Translates a test of atomic values: a comparison, a search, or the truth of what a function gives.
 *
 * <p>Most read one path. They are moved to its node, so that {@code lower-case(a/b) = 'x'} and {@code a/b[lower-case(.) =
 * 'x']} share what they compute. Only a test of several paths, or of all the nodes of one, stays where it is.
 */
final class ValueTranslator {
    private final Routes routes;
    private final Functions functions;
    private final Predicates predicates;
    private boolean meetsSeveral;

    ValueTranslator(Routes routes, boolean xpath1) {
        this.routes = routes;
        this.functions = new Functions(xpath1);
        this.predicates = new Predicates(xpath1, Condition.Doubt.RAISED);
    }

    /** Returns whether some translation holds a {@link Condition.Sole} or a {@link Condition.Doubt}. */
    boolean needsFallback() {
        return meetsSeveral || predicates.hasDoubted();
    }

    Condition test(Syntax test, Focus focus) {
        List<Syntax> inputs = new ArrayList<>(1);
        boolean aggregates = addInputs(test, inputs);
        if (inputs.isEmpty() || aggregates || !inputs.stream().allMatch(inputs.get(0)::equals)) {
            return translate(test, nodes -> values(nodes, focus), focus);
        }
        Syntax nodes = inputs.get(0);
        long before = routes.allowance();
        Condition atNode = translate(test, same -> Scalar.HERE, focus);
        long size = before - routes.allowance();
        if (inputs.size() == 1 && test instanceof Syntax.Compare compare && takesEach(compare, nodes)) {
            Condition some = routes.reach(nodes, focus, reached -> {
                routes.spend(size / 2);
                return reached.valueMeets(atNode);
            });
            // What is made of a variable may fail even where there is no node to compare it with.
            Syntax other = compare.left().equals(nodes) ? compare.right() : compare.left();
            return other instanceof Syntax.Apply
                            && scalar(other, same -> Scalar.NO_NODE, focus).soleVariable() != null
                    ? Condition.or(some, translate(test, same -> Scalar.NO_NODE, focus))
                    : some;
        }
        Path path = routes.plainPath(nodes, focus);
        if (path != null && path.equals(Path.HERE)) {
            return focus.valueMeets(atNode);
        }
        Condition ifNone = translate(test, same -> Scalar.NO_NODE, focus);
        if (ifNone == Condition.Constant.TRUE) {
            return Condition.not(only(nodes, path, focus, Condition.not(atNode)));
        }
        Condition ifOne = only(nodes, path, focus, atNode);
        return ifNone == Condition.Constant.FALSE
                ? ifOne
                : Condition.or(
                        ifOne, Condition.and(Condition.not(routes.reach(nodes, focus, Routes.Then.NOTHING)), ifNone));
    }

    /** Takes a test that reads the value once, and as it is. Its other side then meets all the values at once. */
    Condition forSomeValue(Syntax.SomeValue some, Focus focus) {
        Syntax read = new Syntax.Apply("data", List.of(some.value()));
        Syntax test =
                some.test() instanceof Syntax.Call truth ? truth.arguments().get(0) : some.test();
        if (test instanceof Syntax.Apply search
                && Predicates.isSearch(search.function())
                && search.arguments().size() == 2
                && search.arguments().get(1).equals(read)) {
            Syntax each = new Syntax.Apply(Functions.EACH_TEXT, List.of(some.variable()));
            return test(
                    new Syntax.Apply(
                            search.function(), List.of(search.arguments().get(0), each)),
                    focus);
        }
        throw new BeyondSubset();
    }

    boolean readsMessage(Syntax syntax) {
        List<Syntax> inputs = new ArrayList<>();
        addInputs(syntax, inputs);
        return !inputs.isEmpty();
    }

    private static boolean takesEach(Syntax.Compare compare, Syntax nodes) {
        return compare.general()
                && (compare.left().equals(nodes) || compare.right().equals(nodes));
    }

    /** Translates "the node of these passes", where several would be an error. */
    private Condition only(Syntax nodes, @Nullable Path path, Focus focus, Condition then) {
        if (path != null && isSingle(path)) {
            return Condition.some(path, then);
        }
        meetsSeveral = true;
        if (path != null) {
            return new Condition.Sole(path, then);
        }
        Condition several = new Condition.Computed(
                count(nodes, focus).operand(),
                new ValueTest.NumberRange(NumberReading.DECIMAL, Interval.of(Relation.GREATER, BigDecimal.ONE)));
        return Condition.and(
                Condition.or(Condition.not(several), Condition.Doubt.RAISED),
                routes.reach(nodes, focus, reached -> reached.valueMeets(then)));
    }

    /** Returns whether the path is one named attribute, of which an element cannot have two. */
    private static boolean isSingle(Path path) {
        Step step = path.steps().get(0);
        return path.steps().size() == 1
                && step.kind() == NodeKind.ATTRIBUTE
                && step.axis() == Step.Axis.CHILD
                && step.namespace() != null
                && step.name() != null;
    }

    /** Lists the expressions for nodes that a test reads, and returns whether it aggregates some. */
    private boolean addInputs(Syntax syntax, List<Syntax> inputs) {
        routes.spend(syntax instanceof Syntax.Apply ? 1 : 0);
        if (syntax instanceof Syntax.Compare compare) {
            boolean onLeft = addInputs(compare.left(), inputs);
            return addInputs(compare.right(), inputs) || onLeft;
        } else if (syntax instanceof Syntax.Apply apply) {
            int before = inputs.size();
            boolean aggregates = false;
            for (Syntax argument : apply.arguments()) {
                aggregates |= addInputs(argument, inputs);
            }
            return aggregates || (Functions.aggregates(apply.function()) && inputs.size() > before);
        } else if (Syntax.mayBeNodes(syntax)) {
            inputs.add(syntax);
        }
        return false;
    }

    private Condition translate(Syntax test, Function<Syntax, Scalar> input, Focus focus) {
        if (test instanceof Syntax.Compare compare) {
            return compare(compare, input, focus);
        } else if (test instanceof Syntax.Apply apply && Predicates.isSearch(apply.function())) {
            return predicates.search(apply.function(), scalars(apply.arguments(), input, focus));
        }
        return predicates.truth(scalar(test, input, focus));
    }

    private Condition compare(Syntax.Compare compare, Function<Syntax, Scalar> input, Focus focus) {
        if (compare.left() instanceof Syntax.Sequence && !(compare.right() instanceof Syntax.Sequence)) {
            return compare(compare.swapped(), input, focus);
        }
        Scalar left = scalar(compare.left(), input, focus);
        if (!compare.general()
                || !(compare.right() instanceof Syntax.Sequence list)
                || Syntax.mayBeNodes(list)
                || literals(list.items()) != null) {
            return compare(left, compare, scalar(compare.right(), input, focus));
        }
        // Nodes that are no numbers are skipped only beside a list of nothing but numbers.
        boolean numbers = list.items().stream().allMatch(Syntax.Numeral.class::isInstance);
        return Condition.or(scalars(list.items(), input, focus).stream()
                .map(item -> compare(left, compare, numbers ? item : item.computed()))
                .toList());
    }

    private Condition compare(Scalar left, Syntax.Compare how, Scalar right) {
        return predicates.compare(left, how.relation(), how.unequal(), how.general(), right);
    }

    private List<Scalar> scalars(List<Syntax> items, Function<Syntax, Scalar> input, Focus focus) {
        return items.stream().map(item -> scalar(item, input, focus)).toList();
    }

    private Scalar scalar(Syntax syntax, Function<Syntax, Scalar> input, Focus focus) {
        routes.spend(1);
        if (syntax instanceof Syntax.Given given) {
            BeyondSubset.require(!given.name().startsWith("$"));
            return Scalar.variable(given.name());
        } else if (syntax instanceof Syntax.Apply apply) {
            return apply(apply, input, focus);
        } else if (syntax instanceof Syntax.Call call
                && (call.function() == Builtin.TRUE || call.function() == Builtin.FALSE)) {
            return Scalar.constants(List.of(call.function() == Builtin.TRUE), AtomicType.BOOLEAN);
        } else if (Syntax.mayBeNodes(syntax)) {
            return input.apply(syntax);
        }
        List<Syntax> items = syntax instanceof Syntax.Sequence list ? list.items() : List.of(syntax);
        Scalar literals = literals(items);
        routes.spend(items.size());
        if (literals == null) {
            throw new BeyondSubset();
        }
        return literals;
    }

    private Scalar apply(Syntax.Apply apply, Function<Syntax, Scalar> input, Focus focus) {
        List<Syntax> arguments = apply.arguments();
        Syntax nodes = arguments.size() == 1 ? arguments.get(0) : null;
        if (nodes != null && Functions.aggregates(apply.function()) && Syntax.mayBeNodes(nodes)) {
            Scalar items = nodes instanceof Route route && route.mapping() != null ? mapped(route, focus) : null;
            if (items != null || apply.function().equals("count")) {
                return items == null ? count(nodes, focus) : functions.call(apply.function(), List.of(items));
            }
        }
        return functions.call(apply.function(), scalars(arguments, input, focus));
    }

    private Scalar values(Syntax nodes, Focus focus) {
        Path path = routes.plainPath(nodes, focus);
        if (path == null) {
            return Scalar.HERE.atEach(routes.each(nodes, focus, reached -> Scalar.HERE.operand()));
        }
        BeyondSubset.require(!path.steps().isEmpty() || !focus.isDocument());
        return path.steps().isEmpty() ? Scalar.HERE : Scalar.nodes(new Operand.Values(path));
    }

    private Scalar count(Syntax nodes, Focus focus) {
        Path path = routes.plainPath(nodes, focus);
        if (path != null && !path.steps().isEmpty()) {
            return Scalar.count(new Operand.Count(path));
        }
        Scalar mark = Scalar.text("");
        return functions.call("count", List.of(mark.atEach(routes.each(nodes, focus, reached -> mark.operand()))));
    }

    /** Takes a path such as {@code line/(qty * price)}. */
    private Scalar mapped(Route route, Focus focus) {
        List<Scalar> last = new ArrayList<>(1);
        Operand.Each each = routes.each(route.mapped(), focus, reached -> {
            last.add(scalar(Objects.requireNonNull(route.mapping()), nodes -> values(nodes, reached), reached));
            return last.get(0).operand();
        });
        // All the values are held at once, which only Saxon has a budget for, unless each is one number.
        BeyondSubset.require(last.get(0).type().isNumeric() && !last.get(0).many());
        return last.get(0).atEach(each);
    }

    /** Returns null unless they are literals of one type, or none. */
    private static @Nullable Scalar literals(List<Syntax> items) {
        List<Object> values = new ArrayList<>(items.size());
        AtomicType type = null;
        for (Syntax item : items) {
            AtomicType own = AtomicType.STRING;
            if (item instanceof Syntax.Text text) {
                values.add(text.value());
            } else if (item instanceof Syntax.Numeral number) {
                own = number.floating() ? AtomicType.DOUBLE : AtomicType.DECIMAL;
                values.add(number.floating() ? Double.toString(number.value()) : number.decimal());
            } else {
                return null;
            }
            if (type != null && type != own) {
                return null;
            }
            type = own;
        }
        return Scalar.constants(values, type == null ? AtomicType.STRING : type);
    }
}
