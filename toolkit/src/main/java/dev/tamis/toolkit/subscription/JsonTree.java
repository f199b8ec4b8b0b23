package dev.tamis.toolkit.subscription;

import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.JsonEvents;
import dev.tamis.engine.read.JsonText;
import dev.tamis.engine.read.MalformedInput;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects a small JSON object as maps, lists, strings and booleans. Any other value is kept as its {@link Scalar} type alone,
 * since no key of a subscription takes one. What was read before a fault stays, so that the fault can name the id.
 * The objects of {@code pattern} and {@code params} are kept as their text.
 */
final class JsonTree implements JsonEvents {
    /** The object of {@code params}, which a string cannot stand for. */
    record Params(String json) {}

    private final Deque<Consumer<Object>> open = new ArrayDeque<>();
    private Map<String, Object> root = Map.of();
    private @Nullable JsonText verbatim;
    private String key = "";
    private @Nullable String repeatedKey;

    Map<String, Object> root() {
        return root;
    }

    @Nullable
    String repeatedKey() {
        return repeatedKey;
    }

    void clear() {
        open.clear();
        verbatim = null;
        root = Map.of();
        repeatedKey = null;
    }

    @Override
    public void begin(Format format) {
        if (format != Format.JSON) {
            throw new MalformedInput(1, 1, "subscriptions are written in JSON, and this is XML", false);
        }
    }

    @Override
    public boolean key(String name) {
        if (verbatim != null) {
            return verbatim.key(name);
        }
        key = name;
        return true;
    }

    @Override
    public void startObject() {
        if (verbatim == null && open.size() == 1 && (key.equals(Language.PATTERN.key()) || key.equals("params"))) {
            verbatim = new JsonText();
        }
        if (verbatim != null) {
            verbatim.startObject();
            return;
        }
        Map<String, Object> object = new LinkedHashMap<>();
        if (open.isEmpty()) {
            root = object;
        } else {
            open.element().accept(object);
        }
        open.push(value -> {
            if (object.putIfAbsent(key, value) != null) {
                repeatedKey = key;
            }
        });
    }

    @Override
    public void endObject() {
        if (verbatim == null) {
            open.pop();
            return;
        }
        verbatim.endObject();
        if (!verbatim.isOpen()) {
            open.element().accept(key.equals("params") ? new Params(verbatim.text()) : verbatim.text());
            verbatim = null;
        }
    }

    @Override
    public void startArray() {
        if (verbatim != null) {
            verbatim.startArray();
            return;
        }
        List<Object> array = new ArrayList<>();
        open.element().accept(array);
        open.push(array::add);
    }

    @Override
    public void endArray() {
        if (verbatim != null) {
            verbatim.endArray();
        } else {
            open.pop();
        }
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        if (verbatim != null) {
            verbatim.scalar(type, characters, start, length);
        } else {
            open.element()
                    .accept(
                            switch (type) {
                                case STRING -> new String(characters, start, length);
                                case BOOLEAN -> characters[start] == 't';
                                case NUMBER, NULL -> type;
                            });
        }
    }
}
