package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.Value;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The values that an attribute may have. */
sealed interface Domain permits Domain.Builtin, Domain.Enumerated, Hierarchy {
    String name();

    /** Returns how tests must read its values. */
    default Reading reading() {
        return Reading.TEXT;
    }

    boolean contains(Value value);

    /** Returns what is allowed instead of the text, to follow "must be". */
    String allowed(String refused);

    /** The domains that need no declaration. */
    enum Builtin implements Domain {
        STRING(Reading.TEXT, "text"),
        NUMERIC(Reading.NUMBER, "a number"),
        BOOLEAN(Reading.BOOLEAN, "true or false"),
        TIME(Reading.TIME, "a time such as 2026-01-31T12:00:00Z");

        private final Reading reading;
        private final String allowed;

        Builtin(Reading reading, String allowed) {
            this.reading = reading;
            this.allowed = allowed;
        }

        static Optional<Domain> named(String name) {
            return Stream.<Domain>of(values())
                    .filter(domain -> domain.name().toLowerCase(Locale.ROOT).equals(name))
                    .findFirst();
        }

        @Override
        public Reading reading() {
            return reading;
        }

        @Override
        public boolean contains(Value value) {
            return switch (this) {
                case STRING -> true;
                case NUMERIC -> value.decimal() != null;
                case BOOLEAN -> Set.of("true", "false").contains(value.text(TextReading.LOWER));
                case TIME -> value.time() != null;
            };
        }

        @Override
        public String allowed(String refused) {
            return allowed;
        }
    }

    /** A list of texts, in the order of their declaration. */
    record Enumerated(String name, Set<String> values) implements Domain {
        @Override
        public boolean contains(Value value) {
            return values.contains(value.text(TextReading.TEXT));
        }

        @Override
        public String allowed(String refused) {
            return "one of " + Quotes.some(values);
        }
    }
}
