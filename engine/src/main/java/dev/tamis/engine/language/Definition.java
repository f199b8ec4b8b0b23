package dev.tamis.engine.language;

import dev.tamis.engine.table.Copies;
import dev.tamis.engine.variables.Params;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a subscription asks for, as it was written.
 *
 * @param namespaces prefix to URI; {@code ""} sets the default element namespace, where {@code ##any} means any
 * @param xpath1 whether XPath runs in 1.0 compatibility mode
 * @param topics the message must concern all of these
 * @param select the filter paths that a JSON message is cut down to, or none to deliver it whole
 * @param params the constants that it reads as {@code $name}, before the context
 * @param on when it notifies
 */
public record Definition(
        Language language,
        String text,
        Map<String, String> namespaces,
        boolean xpath1,
        Set<String> topics,
        List<String> select,
        Params params,
        On on) {
    public Definition {
        namespaces = Copies.map(namespaces);
        topics = Copies.set(topics);
        select = List.copyOf(select);
    }

    public Definition(
            Language language, String text, Map<String, String> namespaces, boolean xpath1, Set<String> topics) {
        this(language, text, namespaces, xpath1, topics, List.of(), Params.NONE, On.MATCH);
    }

    public static Definition of(Language language, String text) {
        return new Definition(language, text, Map.of(), false, Set.of());
    }

    public Definition withNamespaces(Map<String, String> others) {
        return new Definition(language, text, others, xpath1, topics, select, params, on);
    }

    public Definition asXPath1() {
        return new Definition(language, text, namespaces, true, topics, select, params, on);
    }

    public Definition withTopics(Set<String> others) {
        return new Definition(language, text, namespaces, xpath1, others, select, params, on);
    }

    public Definition withSelect(List<String> paths) {
        return new Definition(language, text, namespaces, xpath1, topics, paths, params, on);
    }

    public Definition withParams(Params others) {
        return new Definition(language, text, namespaces, xpath1, topics, select, others, on);
    }

    public Definition withOn(On other) {
        return new Definition(language, text, namespaces, xpath1, topics, select, params, other);
    }

    /** Returns another condition that sees the same namespaces and parameters, and has nothing else of this. */
    public Definition restated(Language other, String condition) {
        return new Definition(other, condition, namespaces, xpath1, Set.of(), List.of(), params, On.MATCH);
    }

    /** Returns whether a match delivers a result in place of the message. */
    public boolean transforms() {
        return language == Language.XQUERY || !select.isEmpty();
    }
}
