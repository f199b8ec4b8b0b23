package dev.tamis.broker;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tamis.engine.PathValues;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.InvalidCondition;
import org.jspecify.annotations.Nullable;

/** Where a message has its key: a filter's path, or {@code header('…')}. */
public record KeyBy(@JsonValue String text, Path path) {
    private static final PathValues SYNTAX = new PathValues(Settings.DEFAULT);

    /** Returns null for null, and throws a {@link Refusal} for what is no path. */
    public static @Nullable KeyBy parse(@Nullable String text) {
        if (text != null && text.indexOf(0) >= 0) {
            throw Refusal.Kind.MALFORMED.because("'keyBy' cannot hold the character U+0000");
        }
        try {
            return text == null ? null : new KeyBy(text, SYNTAX.parse("keyBy", text));
        } catch (InvalidCondition e) {
            throw Refusal.of("", e);
        }
    }

    public static @Nullable String textOf(@Nullable KeyBy keyBy) {
        return keyBy == null ? null : keyBy.text();
    }
}
