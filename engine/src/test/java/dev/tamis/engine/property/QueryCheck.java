package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.XQueryOracle;
import dev.tamis.engine.read.Payload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds queries in one engine, and compares its results with plain Saxon's. */
final class QueryCheck {
    /** What the random documents lack: characters that need references, and declarations that repeat or shadow. */
    static final Message AWKWARD = new Message("""
            <a xmlns:z="urn:z&amp;" xmlns:p="urn:p" x="&#9;&#10;&#13;&quot;'>"><b xmlns:p="urn:p" xmlns:k="urn:k" \
            xml:lang="de">&#13;&#x7F;&#x85;&#xA0;&#x2028;]]&gt;<?pi  a b ?><a xmlns="urn:d" y=""><b xmlns="" \
            xmlns:z="urn:other" xmlns:c="urn:c"><!-- - --><a xmlns=""><![CDATA[<&]]></a></b></a></b><c></c></a>""");

    final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
    private final Map<Integer, Query> queries = new HashMap<>();
    int nativeResults;
    int saxonResults;

    private record Query(Definition definition, XQueryOracle oracle, boolean isNative) {}

    List<Definition> definitions() {
        return queries.values().stream().map(Query::definition).toList();
    }

    void removeAll() {
        engine.change(changes -> queries.keySet().forEach(changes::remove));
    }

    /** Saxon refuses some queries for an error that it foresees, where another evaluator raises it only if it comes. */
    void put(int key, Definition definition) {
        XQueryOracle.compile(definition).ifPresent(oracle -> {
            Compiled compiled;
            try {
                compiled = engine.compile(definition);
            } catch (InvalidCondition e) {
                assertThat(oracle.items(AWKWARD).orElse(List.of()))
                        .as(e.getMessage())
                        .isEmpty();
                return;
            }
            engine.change(changes -> changes.put(key, compiled));
            queries.put(key, new Query(definition, oracle, compiled.toString().contains("Native[")));
        });
    }

    void check(Message message) {
        check(message, message.payload());
    }

    void check(Message message, Payload given) {
        Outcome<Integer> outcome = engine.match(given);
        Set<Integer> matched = new HashSet<>();
        outcome.forEach(matched::add);
        assertThat(outcome.results().keySet()).isEqualTo(matched);
        queries.forEach((key, query) -> query.oracle().items(message).ifPresent(expected -> {
            Result result = outcome.results().get(key);
            assertThat(result == null ? List.of() : result.texts())
                    .as(
                            "%s on %s, with the error %s",
                            query, message, outcome.errors().get(key))
                    .isEqualTo(expected);
            nativeResults += result != null && query.isNative() ? 1 : 0;
            saxonResults += result != null && !query.isNative() ? 1 : 0;
        }));
    }
}
