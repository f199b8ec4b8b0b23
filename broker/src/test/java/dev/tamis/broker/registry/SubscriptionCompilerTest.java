package dev.tamis.broker.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.registry.SubscriptionCompiler.Precompiled;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.Schema;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("once")
class SubscriptionCompilerTest {
    private static final int ANN = 7;
    private static final long KEY = Keys.key(Keys.inbox(ANN, 0), 1);
    private static final String SCOPE = "customer = 'acme'";

    private final Engine<Long> engine = new Engine<>(Settings.DEFAULT);
    private final SubscriptionCompiler compiler = new SubscriptionCompiler(engine, Schema.EMPTY);

    /** Each condition has something to say about the message: a match, a result, or a failure that quotes it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FILTER | secret = 'swordfish'
            FILTER | NOT EXISTS nothing
            FILTER | customer = 'acme' OR secret CONTAINS 'swordfish'
            XPATH  | //secret
            XPATH  | xs:integer(//secret) > 1
            XQUERY | <copy>{//secret}</copy>
            XQUERY | error((), string(//secret))
            """)
    void theScopeComesFirst(Language language, String text) {
        SubscriptionEntry entry = entry(Definition.of(language, text));
        for (Compiled compiled : List.of(
                compiler.compile(KEY, entry, SCOPE),
                compiler.compile(ANN, entry.definition(), Standing.NEW, SCOPE),
                compiler.reuse(KEY, precompile(entry), SCOPE))) {
            engine.change(changes -> changes.put(KEY, compiled));
            Outcome<Long> inside = match("<order><secret>swordfish</secret><customer>acme</customer></order>");
            assertThat(inside.size() + inside.failures().size()).isOne();

            Outcome<Long> outside = match("<order><secret>swordfish</secret><customer>other</customer></order>");
            assertThat(outside.size()).isZero();
            assertThat(outside.results()).isEmpty();
            assertThat(outside.failures()).isEmpty();
        }
    }

    @Test
    void aConditionReadsOnlyItsOwnSubscribersContext() {
        SubscriptionEntry entry = entry(Definition.of(Language.FILTER, "size = $size"));
        engine.updateContext(Keys.contextName(ANN), Map.of("size", 1));
        engine.updateContext(Keys.contextName(ANN + 1), Map.of("size", 2));
        engine.updateContext(Compiled.DEFAULT_SUBSCRIBER, Map.of("size", 2));
        for (Compiled compiled :
                List.of(compiler.compile(KEY, entry, SCOPE), compiler.reuse(KEY, precompile(entry), SCOPE))) {
            engine.change(changes -> changes.put(KEY, compiled));
            assertThat(match("{\"customer\":\"acme\",\"size\":1}").size()).isOne();
            assertThat(match("{\"customer\":\"acme\",\"size\":2}").size()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"customer = $customer", "customer ="})
    void aBadScopeFailsEverySubscriptionWithinIt(String scope) {
        for (String filter : List.of("a = 1", "b = 2")) {
            assertThatThrownBy(() -> compiler.compile(KEY, entry(Definition.of(Language.FILTER, filter)), scope))
                    .isInstanceOf(Refusal.class)
                    .hasMessageStartingWith("scope: ");
        }
    }

    @Test
    void whatWasCompiledAheadServesOnlyUnderTheSameScopeAndSchema() {
        SubscriptionEntry entry = entry(Definition.of(Language.FILTER, "size = 1"));
        Precompiled ahead = precompile(entry);
        Schema other = Schema.EMPTY.merge(Payload.of(
                "<schema><domain name='d' type='hierarchical'><node name='n'/></domain></schema>".getBytes(UTF_8)));

        assertThat(compiler.reuse(KEY, ahead, SCOPE).condition())
                .isEqualTo(compiler.compile(KEY, entry, SCOPE).condition());
        assertThat(compiler.reuse(KEY, ahead, null)).isNull();
        assertThat(compiler.reuse(KEY, ahead, "customer = 'other'")).isNull();
        assertThat(new SubscriptionCompiler(engine, other).reuse(KEY, ahead, SCOPE))
                .isNull();
        ahead.compiled().clear();
        assertThat(compiler.reuse(KEY, ahead, SCOPE)).isNull();
    }

    private Precompiled precompile(SubscriptionEntry entry) {
        return compiler.precompile(compiler.check(entry), SCOPE, null);
    }

    private Outcome<Long> match(String message) {
        return engine.match(Payload.of(message.getBytes(UTF_8)));
    }

    private static SubscriptionEntry entry(Definition definition) {
        return new SubscriptionEntry("ann", "s", definition, Delivery.INBOX);
    }
}
