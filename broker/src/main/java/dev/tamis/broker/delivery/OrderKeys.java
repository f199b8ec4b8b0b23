package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.window.Item;
import dev.tamis.engine.PathValues;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.MalformedInput;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the value of {@code orderBy} in messages. */
record OrderKeys(PathValues values) {
    /** Returns the path, or refuses it. */
    Path check(String orderBy) {
        try {
            return values.parse("orderBy", orderBy);
        } catch (InvalidCondition fault) {
            throw Refusal.of("", fault);
        }
    }

    /** Returns what reads the path. A message that has not exactly one value there has no key. */
    Function<Item, @Nullable String> of(String orderBy) {
        Path path = check(orderBy);
        return item -> {
            try {
                return values.only(path, item.notification().message().payload());
            } catch (MalformedInput unreadable) {
                return null;
            }
        };
    }
}
