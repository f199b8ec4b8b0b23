package dev.tamis.engine.language.xquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.xpath.XPathLanguage;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XQueryLanguageTest {
    private static final String SHOP = "<shop><p id='1'>tea<!--hot--></p><p id='2'>20</p></shop>";
    private static final Budget SMALL = new Budget(2_000_000, 8 << 20, 100_000, Duration.ofMinutes(1));

    private Engine<String> engine = engine(SMALL);

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            0, '', false()                                                            → [0, , false]
            //p > 10                                                                  → [true]
            //p > 30                                                                  → ~~
            //@id, //comment(), //p[2]/text()                                         → [1, 2, <!--hot-->, 20]
            map {'n': [1, 2.5]}                                                       → [{"n":[1,2.5]}]
            try { xs:integer(//p[1]) } catch * { $err:code }                          → [err:FORG0001]
            for tumbling window $w in 1 to 4 start at $s when $s mod 2 return sum($w) → [3, 7]
            declare variable $n := count(//p); $n * $n                                → [4]
            <a>{1}{}</a>, element {'Q{urn:' || name(/*) || '}e'} {}                   → [<a>1</a>, <e xmlns="urn:shop"/>]
            declare context item := <q><w/></q>; w                                    → [<w/>]
            declare function local:a($n) { local:b($n) + 1 }; declare function local:b($n) { 2 * $n }; local:a(1), for-each(2, local:b#1), local:b(?)(3) → [3, 4, 6]
            //p[1]/name#0(), contains(?, 'e')(//p[1])                                 → [p, true]
            declare option Q{http://www.w3.org/2010/xslt-xquery-serialization}indent 'yes'; <a><b/></a> → [<a><b/></a>]
            declare default collation 'http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive'; //p[. = 'TEA']/@id → [1]
            """)
    void deliversEachKindOfItem(String query, String expected) {
        put("q", query);
        Outcome<String> outcome = match(SHOP);

        assertThat(outcome.errors()).isEmpty();
        assertThat(outcome.size() == 0 ? "" : outcome.results().get("q").texts().toString())
                .isEqualTo(expected);
        assertThat(match("{}").size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for $p in //p[@id] where $p = 'tea' and not($p/x) return <r n='#{$p/@id}'>{$p/text(), $p}</r>",
                "declare namespace a = 'urn:a'; let $d := (/) for $e in $d/a:feed/a:entry[1] return $e/a:title",
                "for $a in /a, $b in $a/b where contains($b/c, 'x') and $a/@k > 1 return (count($b/*), string($a))",
                "<all>{for $p in //p return if ($p/@id) then <n>{$p/@id}</n> else ()}</all>"
            })
    void theCommonFormNeedsNoSaxon(String query) {
        XQueryLanguage language = new XQueryLanguage(
                ConditionLimits.DEFAULT, new XPathLanguage(ConditionLimits.DEFAULT, ReadLimits.DEFAULT));

        assertThat(language.compile(Definition.of(Language.XQUERY, query)).toString())
                .contains("Native[");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for $p in //p where $p/@id = '1' return <n>{$p}</n>",
                "for $p at $i in //p where $p/@id = '1' order by $p return $i"
            })
    void equalQueriesShareAResultAndTheirTestsAreIndexed(String query) {
        put("one", query);
        put("other", query);
        Map<String, Result> results = match(SHOP).results();

        assertThat(results.get("one")).isNotNull().isSameAs(results.get("other"));
        assertThat(compile(query).isUnindexed()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            for $a in                                                        → column 10
            for $a in //a return $local:b                                    → $local:b
            <a></b>                                                          → does not match
            <a k='1' k='2'/>                                                 → Duplicate attribute
            <a>}</a>                                                         → '}'
            <a k="{doc('x')}"/>                                              → column 8: the function doc() is not allowed
            declare function local:f() { json-doc#1 }; 1                     → json-doc() is not allowed
            declare variable $v := function-lookup(xs:QName('fn:doc'), 1); 1 → is not allowed
            Q{http://saxon.sf.net/}doc('x', map {})                          → is not allowed
            import module namespace m = 'urn:m' at 'm.xq'; 1                 → nothing but its message
            declare option Q{http://www.w3.org/2010/xslt-xquery-serialization}parameter-document 'p.xml'; 1 → nothing but its message
            xquery version '4.0'; 1                                          → is 3.1
            local:gone()                                                     → gone()
            """)
    void refusesWithTheCause(String query, String words) {
        assertThatThrownBy(() -> compile(query))
                .isInstanceOf(InvalidCondition.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            for $s in /shop where contains($s/p, 'tea') return $s → more than one item
            string(//p)                                           → more than one item
            <a>{//@id}</a>                                        → XQDY0025
            for $p in //p return <a>x{$p/@id}</a>                 → XQTY0024
            name#1                                                → a function cannot be delivered
            """)
    void anErrorIsReportedAndIsNoMatch(String query, String words) {
        assertFailsAlone(query, SHOP, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            for $a in //p, $b in //p, $c in //p where $c/@x return ($c/x, $c/y)          → steps
            for $a in //p, $b in //p return $b                                           → characters of output
            <r>{for $a in //p, $b in //p return <x k='{$b}'/>}</r>                       → characters of output
            for $a in //p, $b in //p, $c in //p return $c[name() = $a || $b]             → steps
            count(for $a in //p, $b in //p order by $a return <x>{/}</x>/*)              → bytes of memory
            (1 to 1000000) ! 'word'                                                      → characters of output
            <a>{1 to 2000000000}</a>                                                     → bytes of memory
            count((1 to 100000) ! element {'n' || .} {})                                 → bytes of memory
            count((1 to 9999) ! <a>{namespace p {'urn:' || .}}</a>)                  → bytes of memory
            count((1 to 9999) ! element {'Q{urn:e' || . || '}a'} {})                 → bytes of memory
            declare function local:f($n) { local:f($n + 1) }; local:f(0)                 → steps
            declare function local:f($n) { 1 + local:f($n + 1) }; local:f(0)             → stack
            declare function local:f($s) { local:f($s || $s) }; local:f('x')             → bytes of memory
            declare function local:f($e) { local:f(<a>{$e, $e}</a>) }; local:f(<b/>)     → bytes of memory
            declare variable $v := sum((1 to 2000000000)[. mod 2 = 0]); $v               → budget
            try { count(for $i in 1 to 9999 return (1 to 9999)[. = -$i]) } catch * { 1 } → steps
            """)
    void aQueryOverBudgetFailsAlone(String query, String budget) {
        assertFailsAlone(query, "<r><x/>" + "<p x=''>t</p>".repeat(300) + "</r>", budget);
    }

    @Test
    void aSelectHasABudgetToo() {
        Compiled select = engine.compile(Definition.of(Language.FILTER, "TRUE").withSelect(List.of("a")));
        engine.change(changes -> changes.put("s", select));

        assertThat(match("{\"a\":\"" + "x".repeat(100_000) + "\"}").errors().get("s"))
                .contains("100,000 characters of output");
    }

    @Test
    void manyLargeResultsDoNotCrowdOutSmallOnes() {
        engine = engine(new Budget(SMALL.steps(), 500_000, SMALL.output(), SMALL.time()));
        IntStream.range(0, 10).forEach(i -> put("large" + i, "/a" + " ".repeat(i)));
        put("small", "count(/a)");
        Outcome<String> outcome = match("<a>" + "x".repeat(90_000) + "</a>");

        assertThat(outcome.results()).hasSize(3).containsKey("small");
        assertThat(outcome.errors().values()).hasSize(8).allMatch(cause -> cause.contains("over the limit"));
    }

    @Test
    void recursionGoesAsDeepAsOrdinaryFunctionsNeed() {
        put("sum", "declare function local:f($n) { if ($n = 0) then 0 else $n + local:f($n - 1) }; local:f(100)");
        put("tail", "declare function local:f($n) { if ($n = 0) then 'end' else local:f($n - 1) }; local:f(20000)");
        Map<String, Result> results = match(SHOP).results();

        assertThat(results.get("sum").texts()).containsExactly("5050");
        assertThat(results.get("tail").texts()).containsExactly("end");
    }

    private String assertFailsAlone(String query, String message, String words) {
        put("q", query);
        put("bystander", "name(/*)");
        Outcome<String> outcome = match(message);

        assertThat(outcome.errors().get("q")).contains(words);
        assertThat(outcome.size()).isEqualTo(1);
        assertThat(outcome.results()).containsOnlyKeys("bystander");
        return outcome.errors().get("q");
    }

    private static Engine<String> engine(Budget budget) {
        return new Engine<>(
                Settings.DEFAULT.withLimits(ReadLimits.DEFAULT, ConditionLimits.DEFAULT.withBudget(budget)));
    }

    private Compiled compile(String query) {
        return engine.compile(Definition.of(Language.XQUERY, query));
    }

    private void put(String key, String query) {
        Compiled compiled = compile(query);
        engine.change(changes -> changes.put(key, compiled));
    }

    private Outcome<String> match(String message) {
        return engine.match(Payload.of(message.getBytes(StandardCharsets.UTF_8)));
    }
}
