package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.KindOf;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.table.Copies;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes a filter's tests of equality and kind on hierarchical attributes compare nodes, and leaves the rest alone. */
record Kinds(Schema schema) {
    Condition resolve(Condition condition, Path context) {
        if (condition instanceof Condition.And and) {
            return Condition.and(resolve(and.parts(), context));
        } else if (condition instanceof Condition.Or or) {
            return Condition.or(resolve(or.parts(), context));
        } else if (condition instanceof Condition.Not not) {
            return Condition.not(resolve(not.part(), context));
        } else if (condition instanceof Condition.Some some) {
            return Condition.some(some.path(), resolve(some.then(), some.path().from(context)));
        } else if (condition instanceof Condition.Compared compared) {
            return resolve(compared, context);
        } else if (condition instanceof Condition.Passes passes && context.hasWildcards()) {
            // The value may be of any of these attributes, or of none.
            Set<Condition> options = new LinkedHashSet<>(List.of(condition));
            for (Attribute attribute : schema.attributesAt(context)) {
                if (schema.domainOf(attribute) instanceof Hierarchy tree) {
                    options.add(resolve(passes.test(), attribute, tree));
                }
            }
            return Condition.or(List.copyOf(options));
        } else if (condition instanceof Condition.Passes passes) {
            Attribute attribute = schema.attributeAt(context);
            if (attribute != null && schema.domainOf(attribute) instanceof Hierarchy tree) {
                return resolve(passes.test(), attribute, tree);
            }
        }
        return condition;
    }

    /** In an equality of two paths, a hierarchical attribute on either side makes both name nodes of its tree. */
    private Condition resolve(Condition.Compared compared, Path context) {
        Comparison comparison = compared.comparisons().get(0);
        if (comparison.relation() == Relation.EQUAL
                && compared.subject() instanceof Operand.Values left
                && comparison.other() instanceof Operand.Values right) {
            List<Hierarchy> trees = Stream.of(left, right)
                    .map(side -> schema.attributeAt(side.path().from(context)))
                    .filter(Objects::nonNull)
                    .map(schema::domainOf)
                    .filter(Hierarchy.class::isInstance)
                    .map(Hierarchy.class::cast)
                    .distinct()
                    .toList();
            if (trees.size() == 1) {
                Operand other = new Operand.Nodes(right, trees.get(0));
                return new Condition.Compared(
                        new Operand.Nodes(left, trees.get(0)),
                        List.of(new Comparison(Relation.EQUAL, Comparison.Reading.TEXT, other)));
            }
        }
        return compared;
    }

    private List<Condition> resolve(List<Condition> parts, Path context) {
        List<Condition> resolved = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            resolved.add(resolve(part, context));
        }
        return resolved;
    }

    private static Condition resolve(ValueTest test, Attribute attribute, Hierarchy tree) {
        if (test instanceof ValueTest.Given given) {
            return Condition.passes(new ValueTest.Given(given.variable(), new NamingNodes(given.use(), tree)));
        }
        UnaryOperator<String> pathOf = constant -> {
            String path = tree.pathOf(constant);
            if (path.isEmpty() && tree.isAmbiguous(constant)) {
                throw Misfit.ofConstant(attribute, tree, constant);
            }
            return path;
        };
        List<Condition> options = new ArrayList<>(2);
        onNodes(test, tree, pathOf).forEach(option -> options.add(Condition.passes(option)));
        return Condition.or(options);
    }

    /** Only a variable, or a filter that is not held to declared topics, can name what is no node. That stays text. */
    private static List<ValueTest> onNodes(ValueTest test, Hierarchy tree, UnaryOperator<String> pathOf) {
        if (test instanceof KindOf kind && kind.reading() == TextReading.TEXT) {
            String path = pathOf.apply(kind.category());
            return List.of(path.isEmpty() ? test : new KindOf(tree, path));
        } else if (test instanceof TextIn in && in.reading() == TextReading.TEXT) {
            List<String> nodes = new ArrayList<>();
            List<String> others = new ArrayList<>();
            for (String text : in.texts()) {
                String path = pathOf.apply(text);
                (path.isEmpty() ? others : nodes).add(path.isEmpty() ? text : path);
            }
            List<ValueTest> tests = new ArrayList<>(2);
            addIsIn(tree, nodes, tests);
            addIsIn(TextReading.TEXT, others, tests);
            return tests;
        }
        return List.of(test);
    }

    private static void addIsIn(TextForm form, List<String> texts, List<ValueTest> tests) {
        if (!texts.isEmpty()) {
            tests.add(new TextIn(form, texts.size() == 1 ? Set.of(texts.get(0)) : Copies.set(texts)));
        }
    }

    /** A variable's use, with its values taken as the names of nodes. */
    private record NamingNodes(Use plain, Hierarchy tree) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return plain.tests(values).stream()
                    .flatMap(test -> onNodes(test, tree, tree::pathOf).stream())
                    .toList();
        }

        @Override
        public boolean searchesWords() {
            return plain.searchesWords();
        }
    }
}
