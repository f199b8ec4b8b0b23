package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.saxon.SaxonXPath;
import dev.tamis.engine.saxon.SaxonXQuery;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Casts, functions and variables give what Saxon gives when it runs the whole text on every message. */
class ComputedXPathTest {
    private static final int SUBSCRIPTIONS = 700;
    private static final int MESSAGES = 24;

    private final SaxonXPath saxon = new SaxonXPath(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
    private final Settings settings = Variant.DEFAULT.settings();
    private final Engine<Integer> engine = new Engine<>(settings);
    private final Engine<Integer> plain = new Engine<>(settings);
    private final List<Definition> definitions = new ArrayList<>();

    static Stream<Long> seeds() {
        return Seeds.stream(2);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void answersAreSaxons(long seed) {
        Dice dice = new Dice(seed);
        RandomComputations random = new RandomComputations(dice, seed % 2 == 0);
        Set<String> faults = new TreeSet<>();
        for (int i = 0; i < SUBSCRIPTIONS; i++) {
            add(inSomePlace(dice, random.test()), faults);
        }
        int matches = 0;
        for (int i = 0; i < MESSAGES; i++) {
            Object value = dice.oneIn(8) ? null : random.variable();
            Stream.of(engine, plain)
                    .forEach(each -> each.updateContext("default", Collections.singletonMap("v", value)));
            Message message = random.message();
            // The first match files the subscriptions again, under the new context.
            matches += compare(message, value, faults) + compare(random.message(), value, faults);
        }
        assertThat(faults.stream().limit(25)).isEmpty();
        assertThat(matches).isGreaterThan(SUBSCRIPTIONS);
        assertThat(definitions.stream()
                        .filter(each -> !engine.compile(each).toString().contains("Saxon["))
                        .count())
                .isGreaterThan(definitions.size() / 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            //a[xs:decimal(.) > 9]                           ~ <a>n/a</a>              ~ "n/a"
            //a[xs:decimal(.) > 9]                           ~ <r><a>x</a><a>10</a></r> ~ "x"
            //a[xs:date(@on) < xs:date('2026-01-01')]        ~ <a on='2026-02-30'/>    ~ 2026-02-30
            /a[sum(b) > 9]                                   ~ <a><b>10</b><b/></a>    ~ FORG0001
            /a[@n cast as xs:integer = 1]                    ~ <a/>                    ~ XPTY0004
            /a[lower-case(b) = 'x']                          ~ <a><b>X</b><b/></a>     ~ XPTY0004
            //a[contains(., $v)]                             ~ <a>5</a>                ~ XPTY0004
            for $a in //a where xs:integer($a) > 9 return $a ~ <a>1.5</a>              ~ FORG0001
            """)
    void errorsAreSaxonsToo(String text, String xml, String cause) {
        add(Definition.of(text.startsWith("for") ? Language.XQUERY : Language.XPATH, text), new HashSet<>());
        Stream.of(engine, plain).forEach(each -> each.updateContext("default", Collections.singletonMap("v", 5)));
        Message message = new Message(xml);

        Outcome<Integer> outcome = engine.match(message.payload());

        assertThat(engine.compile(definitions.get(0)).toString()).doesNotContain("Saxon[");
        assertThat(outcome.size()).isZero();
        assertThat(outcome.errors().get(0))
                .contains(cause)
                .isEqualTo(plain.match(message.payload()).errors().get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            /a[lower-case(.) = 'οδοσ']              ~ <a>ΟΔΟΣ</a>
            /a[lower-case(.) = 'οδοσ'][not(../b)]   ~ <a>ΟΔΟΣ</a>
            /a[lower-case(.) = '\u2C5F\uD801\uDDBC']  ~ <a>&#x2C2F;&#x10595;</a>
            /a[upper-case(.) = '\uA7D8']            ~ <a>&#xA7D9;</a>
            /a[not(matches(., 'в', 'i'))]           ~ <a>&#x1C80;</a>
            /a[1 div . < 0]                         ~ <a>-0</a>
            /a[1 div number(.) < 0]                 ~ <a>-0.0</a>
            /a[xs:double(.) = 0]                    ~ <a>-0</a>
            /a[count(b/upper-case(/a)) = 2]         ~ <a><b/><b/></a>
            """)
    void matchesWhereSaxonDoes(String xpath, String xml) {
        add(Definition.of(Language.XPATH, xpath), new HashSet<>());

        assertThat(plain.match(new Message(xml).payload()).size()).isOne();
        assertThat(engine.match(new Message(xml).payload()).size()).isOne();
    }

    /** A sum of doubles rounds, so the difference that the index goes by may lie on the other side of the bound. */
    @ParameterizedTest
    @ValueSource(strings = {"a %s b + %s", "a %s b - %s", "b + %2$s %1$s a"})
    void oneNodeAgainstAnotherAndAConstantRoundsAsInSaxon(String form) {
        Set<String> faults = new TreeSet<>();
        for (String operator : List.of("=", "!=", "<", "<=", ">", ">=")) {
            for (String constant : List.of("0", "0.1", "0.2", "1", "3", "1e16", "1.7e308", "(1e308 * 10)", "$v")) {
                add(Definition.of(Language.XPATH, "/e[" + form.formatted(operator, constant) + "]"), faults);
            }
        }
        List<String> numbers = List.of(
                "0",
                "0.1",
                "0.3",
                "0.30000000000000004",
                "1",
                "1e16",
                "10000000000000002",
                "-1e16",
                "1.7e308",
                "-1.7e308",
                "INF",
                "-INF",
                "NaN");
        BigDecimal variable = new BigDecimal("0.2");
        Stream.of(engine, plain).forEach(each -> each.updateContext("default", Map.of("v", variable)));
        int matches = 0;
        for (String a : numbers) {
            for (String b : numbers) {
                matches += compare(new Message("<e><a>%s</a><b>%s</b></e>".formatted(a, b)), variable, faults);
            }
        }

        assertThat(faults.stream().limit(25)).isEmpty();
        assertThat(matches).isGreaterThan(numbers.size() * numbers.size());
        assertThat(engine.compile(Definition.of(Language.XPATH, "/e[" + form.formatted(">", "3") + "]"))
                        .isUnindexed())
                .isFalse();
    }

    /** Some places are beyond the subset, and so try what is derived from Saxon's tree. */
    private static Definition inSomePlace(Dice dice, String test) {
        String xquery = dice.oneOf(
                "let $e := //e[%s] return if ($e) then $e/t else ()",
                "for $e in //e[%s] order by 1 return name($e)", "if (/r/e[%s]) then name(/*) else ()");
        String xpath =
                dice.oneOf("//e[%s]", "//e[%s]", "/r/e[1][%s]", "//e[not(%s)]", "//e[%s]/..", "/r/e[@k != 'ab'][%s]");
        if (dice.oneIn(5)) {
            return Definition.of(Language.XQUERY, xquery.formatted(test));
        }
        Definition definition = Definition.of(Language.XPATH, xpath.formatted(test));
        return dice.oneIn(6) ? definition.asXPath1() : definition;
    }

    private void add(Definition definition, Set<String> faults) {
        Compiled whole;
        try {
            whole = new Compiled(
                    new Condition.Delegated(
                            definition.language() == Language.XPATH
                                    ? saxon.plan(definition).evaluator()
                                    : new SaxonXQuery(saxon).plan(definition).transform()),
                    definition.text().contains("$v") ? "default" : null);
        } catch (InvalidCondition refused) {
            try {
                engine.compile(definition);
                faults.add("accepts " + definition.text() + " in spite of " + refused.reason());
            } catch (InvalidCondition likewise) {
                assertThat(likewise.reason()).isEqualTo(refused.reason());
            }
            return;
        }
        int key = definitions.size();
        definitions.add(definition);
        engine.change(changes -> changes.put(key, engine.compile(definition)));
        plain.change(changes -> changes.put(key, whole));
    }

    /** An error may go unreported where the index rules the subscription out, but it is never a match. */
    private int compare(Message message, Object variable, Set<String> faults) {
        Outcome<Integer> expected = plain.match(message.payload());
        Outcome<Integer> found = engine.match(message.payload());
        Set<Integer> wanted = new HashSet<>();
        Set<Integer> matched = new HashSet<>();
        expected.forEach(wanted::add);
        found.forEach(matched::add);
        for (int key = 0; key < definitions.size(); key++) {
            String error = found.errors().get(key);
            String saxons = expected.errors().get(key);
            if (wanted.contains(key) != matched.contains(key)
                    || (error != null && saxons == null)
                    || !Objects.equals(
                            found.results().get(key), expected.results().get(key))) {
                Definition definition = definitions.get(key);
                faults.add("%n%s%s gives %s, not %s, with %s on %s"
                        .formatted(
                                definition.text(),
                                definition.xpath1() ? " in 1.0" : "",
                                error != null ? error : matched.contains(key),
                                saxons != null ? saxons : wanted.contains(key),
                                variable,
                                message));
            }
        }
        return wanted.size();
    }
}
