package dev.tamis.engine.language;

import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Params;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A condition with variables in place of some literals. Conditions that differ only in those share one compilation, so
 * that one bad value in a message does not have Saxon compile every subscription that owes an error for it.
 *
 * @param values what the new variables hold
 */
public record Parameterized(Definition definition, Map<String, Object> values) {
    /** No condition that is parameterized may hold this. */
    private static final String PREFIX = "literal-";

    /** More are hardly shared. */
    private static final int MOST_LITERALS = 32;

    /** A string or a {@code BigDecimal} between two offsets, where a variable that held it would mean the same. */
    public record Literal(int start, int end, Object value) {}

    /** Takes the literals in the order of their places, each once. */
    public static Parameterized of(Definition written, Collection<Literal> literals) {
        String text = written.text();
        if (written.xpath1()
                || literals.size() > MOST_LITERALS
                || text.contains("$" + PREFIX)
                || written.params().json().contains(PREFIX)) {
            return new Parameterized(written, Map.of());
        }
        StringBuilder shape = new StringBuilder();
        Map<String, Object> values = new HashMap<>();
        int at = 0;
        for (Literal literal : literals) {
            String name = PREFIX + values.size();
            values.put(name, literal.value);
            shape.append(text, at, literal.start).append(" $").append(name).append(' ');
            at = literal.end;
        }
        String shared = shape.append(text, at, text.length()).toString();
        Definition restated = written.restated(written.language(), shared);
        boolean readsParams = written.params().read().keySet().stream()
                .anyMatch(name -> Pattern.compile("\\$\\s*" + Pattern.quote(name))
                        .matcher(shared)
                        .find());
        return new Parameterized(readsParams ? restated : restated.withParams(Params.NONE), values);
    }

    /** Returns the message as the definition must see it. */
    public WholeMessage binding(WholeMessage message) {
        Context context = message.context().patched(values);
        return new WholeMessage() {
            @Override
            public Instant now() {
                return message.now();
            }

            @Override
            public Context context() {
                return context;
            }

            @Override
            public <T> T as(Form<T> form) {
                return message.as(form);
            }
        };
    }
}
