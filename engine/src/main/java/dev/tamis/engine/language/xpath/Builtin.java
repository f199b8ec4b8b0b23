package dev.tamis.engine.language.xpath;

import dev.tamis.engine.language.BeyondSubset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The functions on truth values, nodes and positions. Those on atomic values are {@link Syntax.Apply}. */
enum Builtin {
    TRUE(0),
    FALSE(0),
    NOT(1),
    BOOLEAN(1),
    EXISTS(1),
    EMPTY(1),
    POSITION(0),
    LAST(0);

    private static final Map<String, Builtin> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(f -> f.name().toLowerCase(Locale.ROOT), f -> f));

    private final int arity;

    Builtin(int arity) {
        this.arity = arity;
    }

    static @Nullable Builtin of(String name, int arguments) {
        Builtin function = BY_NAME.get(name);
        BeyondSubset.require(function == null || arguments == function.arity);
        return function;
    }
}
