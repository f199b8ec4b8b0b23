package dev.tamis.engine;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.verify.PathValue;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what a path that a user has named, such as a key's, finds in messages. It is thread-safe. */
public final class PathValues {
    private static final int PATHS_FOR_A_THREAD = 16;

    private final Settings settings;
    private final ThreadLocal<Readers> readers;

    private record Readers(MessageReader messages, Map<Path, PathValue> paths) {}

    public PathValues(Settings settings) {
        this.settings = settings;
        readers = ThreadLocal.withInitial(() -> new Readers(new MessageReader(settings.messages()), new HashMap<>()));
    }

    /** Returns a filter's path or {@code header('…')}, or throws an {@link InvalidCondition} that names the setting. */
    public Path parse(String setting, String text) {
        try {
            if (text.length() > settings.conditions().length()) {
                throw new InvalidCondition(setting, text, 0, "it is longer than a condition may be");
            }
            return new FilterLanguage(settings.conditions()).path(text);
        } catch (InvalidCondition e) {
            throw new InvalidCondition(setting, text, e.column() - 1, e.reason());
        }
    }

    /** Returns the text of the path's value, or null unless it has exactly one. Throws {@link MalformedInput}. */
    public @Nullable String only(Path path, Payload message) {
        return find(path, message).value();
    }

    /** Does as {@link #only}, and tells the message's format too. */
    public PathValue.Found find(Path path, Payload message) {
        Readers own = readers.get();
        if (own.paths().size() == PATHS_FOR_A_THREAD && !own.paths().containsKey(path)) {
            own.paths().clear();
        }
        return own.paths()
                .computeIfAbsent(
                        path,
                        absent -> new PathValue(
                                path, settings.messages(), settings.tuning().tapeBytes()))
                .of(message, own.messages());
    }
}
