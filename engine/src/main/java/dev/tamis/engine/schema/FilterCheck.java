package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.KindOf;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.condition.ValueTest.TextRange;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a filter to the attributes of its topics and to their domains, and throws {@link Misfit} where it strays. */
final class FilterCheck {
    private static final Set<String> TRUTHS = Set.of("true", "false");

    private final Schema schema;
    private final Set<String> topics;
    private final Standing standing;
    private final Map<Path, Attribute> attributes = new LinkedHashMap<>();

    /** Takes topics that are all declared. */
    FilterCheck(Schema schema, Set<String> topics, Standing standing) {
        this.schema = schema;
        this.standing = standing;
        this.topics = new TreeSet<>(topics);
        for (String topic : this.topics) {
            for (DeclaredTopic.Member member :
                    Objects.requireNonNull(schema.topics.get(topic)).members()) {
                attributes.put(member.attribute(), schema.attributeOf(member));
            }
        }
    }

    Set<Path> attributePaths() {
        return attributes.keySet();
    }

    void check(Condition condition, Path context) {
        if (condition instanceof Condition.And and) {
            and.parts().forEach(part -> check(part, context));
        } else if (condition instanceof Condition.Or or) {
            or.parts().forEach(part -> check(part, context));
        } else if (condition instanceof Condition.Not not) {
            check(not.part(), context);
        } else if (condition instanceof Condition.Some some) {
            somewhere(place(some.path(), context), path -> {
                requireKnown(path);
                check(some.then(), path);
            });
        } else if (condition instanceof Condition.Passes passes) {
            checkTest(passes.test(), context);
        } else if (condition instanceof Condition.Computed computed) {
            checkOperand(computed.operand(), Reading.INFERRED, context);
        } else if (condition instanceof Condition.Compared compared) {
            for (Comparison comparison : compared.comparisons()) {
                // A bound in quotes is checked where it is repeated for the index.
                boolean quoted = (comparison.reading() == Reading.TEXT || comparison.reading() == Reading.DATE)
                        && compared.comparisons().size() > 1
                        && comparison.other() instanceof Operand.Text;
                Reading shared =
                        checkOperand(compared.subject(), quoted ? Reading.INFERRED : comparison.reading(), context);
                checkOperand(comparison.other(), shared, context);
            }
        }
    }

    /** Checks a path with wildcards as each that it stands for, until one fits. Of JSON in a text, only the text is known. */
    private void somewhere(Path path, Consumer<Path> check) {
        int json = path.firstJsonStep();
        if (json >= 0) {
            somewhere(
                    new Path(path.origin(), path.steps().subList(0, json)),
                    holder -> checkValues(holder, Reading.TEXT));
            return;
        }
        List<Path> places = path.hasWildcards()
                ? attributes.keySet().stream()
                        .flatMap(attribute -> Stream.ofNullable(AttributePaths.named(path, attribute)))
                        .distinct()
                        .toList()
                : List.of();
        for (Path place : places.subList(Math.min(1, places.size()), places.size())) {
            try {
                check.accept(place);
                return;
            } catch (Misfit tryTheNext) {
                // The first place words the refusal.
            }
        }
        check.accept(places.isEmpty() ? path : places.get(0));
    }

    private void checkTest(ValueTest test, Path path) {
        // These also make sense of an object or element that only holds attributes.
        boolean looksWithin = test instanceof ValueTest.Holds || test.searchesWords();
        Attribute attribute = looksWithin ? find(path) : require(path);
        if (attribute == null || test instanceof ValueTest.Holds || test instanceof ValueTest.Given) {
            return;
        }
        Domain domain = schema.domainOf(attribute);
        if (test instanceof TextIn in && in.reading() == TextReading.TEXT) {
            in.texts().forEach(text -> requireWithin(attribute, text));
        } else if (test instanceof TextIn in && in.reading() == TextReading.LOWER && TRUTHS.containsAll(in.texts())) {
            // `s = TRUE` and `lower(s) = 'true'` are one and the same test.
            requireReading(attribute, domain.reading() == Reading.TEXT ? Reading.TEXT : Reading.BOOLEAN);
        } else if (test instanceof ValueTest.NumberIn in) {
            requireReading(attribute, readingOf(in.reading()));
        } else if (test instanceof ValueTest.NumberRange range) {
            requireComparable(attribute, readingOf(range.reading()));
        } else if (test instanceof TextRange range) {
            checkOrder(attribute, range.interval());
        } else if (test instanceof KindOf kind && domain != Domain.Builtin.STRING) {
            if (!(domain instanceof Hierarchy)) {
                throw misfit(attribute, "IS KIND OF does not apply to it");
            } else if (kind.reading() == TextReading.TEXT) {
                requireWithin(attribute, kind.category());
            }
        } else {
            requireReading(attribute, Reading.TEXT);
        }
    }

    /** A bare date in quotes is text, and orders ISO 8601 times as its writer means it to. */
    private void checkOrder(Attribute attribute, Interval<String> bounds) {
        Domain domain = schema.domainOf(attribute);
        if (domain == Domain.Builtin.TIME) {
            Stream.concat(Stream.ofNullable(bounds.low()), Stream.ofNullable(bounds.high()))
                    .forEach(bound -> requireWithin(attribute, bound));
        } else if (domain != Domain.Builtin.STRING) {
            throw misfit(attribute, "it cannot be ordered as text");
        }
    }

    /** Returns the reading that the other side must have: the wanted one, or else the attribute's own. */
    private Reading checkOperand(Operand operand, Reading wanted, Path context) {
        if (operand instanceof Operand.Values values) {
            Path path = place(values.path(), context);
            somewhere(path, place -> checkValues(place, wanted == Reading.VERBATIM ? Reading.INFERRED : wanted));
            Attribute attribute = find(path);
            if (attribute != null && wanted == Reading.INFERRED) {
                return schema.domainOf(attribute).reading();
            }
        } else if (operand instanceof Operand.Count count) {
            somewhere(place(count.path(), context), this::requireKnown);
        } else if (operand instanceof Operand.Call call && call.operation() == Operand.Operation.INSIDE) {
            call.arguments().subList(0, 2).forEach(argument -> checkOperand(argument, Reading.NUMBER, context));
            if (call.arguments().get(2) instanceof Operand.Values area && find(place(area.path(), context)) == null) {
                // GeoJSON is an object, of which only the parts can be attributes.
                somewhere(place(area.path(), context), this::requireKnown);
            } else {
                checkOperand(call.arguments().get(2), Reading.TEXT, context);
            }
        } else if (operand instanceof Operand.Call call) {
            Reading taken = switch (call.operation()) {
                case TEXT -> Reading.VERBATIM;
                case LOWER, UPPER, PROSE, LENGTH -> Reading.TEXT;
                default -> Reading.NUMBER;
            };
            call.arguments().forEach(argument -> checkOperand(argument, taken, context));
        }
        return wanted;
    }

    private void checkValues(Path path, Reading wanted) {
        Attribute attribute = require(path);
        if (attribute != null && wanted != Reading.INFERRED) {
            requireComparable(attribute, wanted);
        }
    }

    private void requireWithin(Attribute attribute, String constant) {
        Domain domain = schema.domainOf(attribute);
        if (!domain.contains(Value.of(constant, ReadLimits.DEFAULT.numberLength()))) {
            throw Misfit.ofConstant(attribute, domain, constant);
        }
    }

    /** A bound in quotes is a time if it can be read as one, and a stored filter may have been checked with it as text. */
    private void requireComparable(Attribute attribute, Reading reading) {
        Set<Reading> inQuotes = Set.of(Reading.TEXT, Reading.TIME);
        if (standing == Standing.NEW
                || !inQuotes.contains(reading)
                || !inQuotes.contains(schema.domainOf(attribute).reading())) {
            requireReading(attribute, reading);
        }
    }

    private void requireReading(Attribute attribute, Reading reading) {
        if (schema.domainOf(attribute).reading() != reading) {
            String as = switch (reading) {
                case NUMBER -> "a number";
                case TIME -> "a time";
                case BOOLEAN -> "true or false";
                case VERBATIM, DATE, TEXT, INFERRED -> "text";
            };
            throw misfit(attribute, "it cannot be tested as " + as);
        }
    }

    private void requireKnown(Path path) {
        if (find(path) == null
                && attributes.keySet().stream().noneMatch(inner -> AttributePaths.encloses(path, inner))) {
            require(path);
        }
    }

    /** Returns null for a header that is no attribute: headers need no declaration. */
    private @Nullable Attribute require(Path path) {
        Attribute attribute = find(path);
        if (attribute == null && path.origin() != PathOrigin.ENVELOPE) {
            List<String> names =
                    attributes.values().stream().map(Attribute::name).toList();
            throw new Misfit("%s is no attribute of %s, which %s %s"
                    .formatted(
                            Quotes.of(AttributePaths.spelling(path)),
                            (topics.size() == 1 ? "topic " : "topics ") + Quotes.some(topics),
                            topics.size() == 1 ? "has" : "have",
                            names.isEmpty() ? "none" : Quotes.some(names)));
        }
        return attribute;
    }

    private @Nullable Attribute find(Path path) {
        Attribute exact = attributes.get(path);
        return exact != null ? exact : attributes.get(path.withoutSubscripts());
    }

    /** The previous message has the same topics, and so the same attributes. */
    private static Path place(Path path, Path context) {
        return path.from(context).inCurrent();
    }

    private static Reading readingOf(NumberReading reading) {
        return reading == NumberReading.DECIMAL ? Reading.NUMBER : Reading.TIME;
    }

    private static Misfit misfit(Attribute attribute, String consequence) {
        return new Misfit("%s has the domain %s, so %s"
                .formatted(Quotes.of(attribute.name()), Quotes.of(attribute.domain()), consequence));
    }
}
