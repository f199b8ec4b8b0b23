package dev.tamis.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainerTest {
    private static final Explainer EXPLAINER = new Explainer(Settings.DEFAULT);
    private static final String ORDER = """
            {"status":"Open","price":"n/a","total":25.0,"customer":{"country":"NZ"},"a.b":1,"sent":"yesterday",
             "due":"01/02/2026","paid":"1 Feb 2026 10:00 IST","made":"Sat, 28 Feb 2026 08:00:00 GMT","ip":"10.1.2.3",
             "wrapped":"{\\"env\\":\\"prod\\"}",
             "lines":[{"sku":"B-2","qty":1},{"sku":"A-17","qty":5},{"sku":"C-3","qty":9}]}""";
    private static final String FEED = """
            <feed xmlns="urn:atom" xmlns:m="urn:media">
              <entry id="1"><title>Moon</title><price>30</price></entry>
              <entry id="2"><title> Tides </title><price>free</price><m:image/></entry>
            </feed>""";

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            status IN network('10.0.0.0/8'); WRONG_TYPE; not an IP address
            ip IN ('192.168.0.0/16', '10.0.0.0/8'); WRONG_TYPE; Write IN network('10.0.0.0/8')
            ip LIKE '10.0.0.0/8'; WRONG_TYPE; Write IN network('10.0.0.0/8')
            inside(1, 2, customer); WRONG_TYPE; customer is no area
            inside(total, 1, 'POLYGON ((20 0, 30 0, 25 9))'); WRONG_TYPE; changed places
            ANY json(status) (TRUE); WRONG_TYPE; status is 'Open', which is not JSON
            wrapped.env = 1; ELSEWHERE; Write json(wrapped).env
            json(wrapped).env < 1; WRONG_TYPE; json(wrapped).env is 'prod'
            total.* = 1; MISSING; total has no names
            *.country = 'nz'; CASE_OR_BLANKS; customer.country is 'NZ'
            staus = 'Open'; NEAR_NAME; Did you mean status?
            a.b = 1; NEAR_NAME; `a.b`
            country = 'NZ'; ELSEWHERE; Did you mean customer.country?
            ANY lines (status = 'Open'); ELSEWHERE; paths start at the item
            customer.region = 'x'; MISSING; customer has: country.
            lines[3].qty = 1; MISSING; count from 0
            header('from') = 'x'; MISSING; no headers
            customer = 'NZ'; NO_VALUE; one of its keys: country
            lines.qty * 2 > 1; NO_VALUE; lines.qty has 3 values
            status = Open; BARE_WORD; write 'Open'
            price < 20; WRONG_TYPE; price is 'n/a', which is not a number
            sent > now(); WRONG_TYPE; not a time
            due > now(); WRONG_TYPE; some put the day first and some the month
            due < made; WRONG_TYPE; some put the day first and some the month
            paid > now(); WRONG_TYPE; IST is ambiguous
            total > now(); WRONG_TYPE; use epoch()
            made = '2026-02-28 08:00'; WRONG_TYPE; write TIMESTAMP '2026-02-28 08:00'
            due < '2026-03-01'; WRONG_TYPE; some put the day first and some the month
            made < '03/01/2026'; WRONG_TYPE; because '03/01/2026' is not a time
            total = '25'; WRONG_TYPE; Leave out the quotes
            status = 'open'; CASE_OR_BLANKS; only in letter case
            status LIKE 'op%'; CASE_OR_BLANKS; ILIKE
            status MATCHES '^op'; CASE_OR_BLANKS; (?i)
            status = 'Open '; CASE_OR_BLANKS; only in blanks
            sent CONTAINS 'yester*'; PART_OF_VALUE; write prefix('yester')
            sent CONTAINS '*day'; PART_OF_VALUE; has no wildcards
            sent CONTAINS 'yester'; PART_OF_VALUE; prefix() any ending
            sent CONTAINS stem('yes', 'en'); PART_OF_VALUE; another stem
            epoch_ms(total) > TIMESTAMP '2026-01-01'; WRONG_TYPE; in seconds, use epoch()
            epoch(sent) > now(); WRONG_TYPE; not a number
            text(status) = 'open'; CASE_OR_BLANKS; only in letter case
            sent CONTAINS 'day'; PART_OF_VALUE; within a longer word
            """)
    void namesTheSlipInAFilter(String filter, Cause.Kind kind, String words) {
        assertCause(explain(Definition.of(Language.FILTER, filter), ORDER), kind, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            /feed/entry; NAMESPACE; Write a:feed.
            //a:entry/image; NAMESPACE; Write m:image and bind the prefix: --ns m=urn:media
            //a:entry[@a:id = 1]; NAMESPACE; in no namespace. Write @id.
            //a:entry/a:titel; NEAR_NAME; Did you mean title?
            //a:entry[id = 1]; NEAR_NAME; Did you mean @id?
            /a:feed/a:title; ELSEWHERE; /feed/entry[1]/title
            /a:feed[../@id = 1]; ELSEWHERE; Under --each
            ../a:title = 'x'; ELSEWHERE; Under --each
            /a:feed/ancestor::a:shop; ELSEWHERE; Under --each
            /rss; MISSING; The root element is feed
            //a:entry[a:title = Sun]; BARE_WORD; write 'Sun'
            //a:entry[@id = 2]/a:price < 5; WRONG_TYPE; /feed/entry[2]/price is 'free'
            //a:entry[a:title = 'Tides']; CASE_OR_BLANKS; normalize-space()
            some $t in //a:title satisfies starts-with($t, 'moon'); CASE_OR_BLANKS; lower-case()
            sum(//a:price) > 1; ERROR; FORG0001
            """)
    void namesTheSlipInAnXPath(String xpath, Cause.Kind kind, String words) {
        assertCause(
                explain(Definition.of(Language.XPATH, xpath).withNamespaces(Map.of("a", "urn:atom")), FEED),
                kind,
                words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            for $e in //entry return $e | NAMESPACE | urn:atom
            declare namespace a = 'urn:atom'; //a:entry[a:title = 'moon'] | CASE_OR_BLANKS | 'Moon'
            for $e in //*:entry, $p in $e/*:price where $e/@id = 2 and $p < 5 return <a>it's {$p}</a> | WRONG_TYPE | 'free'
            declare variable $n := 1; for $e in //*:entry let $t := $e/*:titel where $e/@id = $n return $e/*:titel | NEAR_NAME | title?
            for $e in //*:entry order by $e/@id return xs:integer($e/*:price) | ERROR | FORG0001
            """)
    void namesTheSlipInAnXQuery(String xquery, Cause.Kind kind, String words) {
        assertCause(explain(Definition.of(Language.XQUERY, xquery), FEED), kind, words);
    }

    @Test
    void stopsAtAClauseThatNeedsTheRestOfItsQuery() {
        FullExplanation explanation = explain(
                Definition.of(
                        Language.XQUERY,
                        "declare function local:f($e) { $e/@id = 2 }; for $e in //*:entry where local:f($e) return <hit/>"),
                FEED);

        assertThat(explanation.matches()).isTrue();
        assertThat(explanation.tests().get(0).parts())
                .extracting(Finding::verdict)
                .containsExactly(TestVerdict.PASSED, TestVerdict.UNKNOWN);
    }

    @Test
    void namesSlipsOfTheWholeSubscription() {
        assertCause(explain(Definition.of(Language.XPATH, "/feed"), FEED), Cause.Kind.NAMESPACE, "--ns =urn:atom");
        assertCause(explain(Definition.of(Language.XPATH, "/status"), ORDER), Cause.Kind.FORMAT, "The message is JSON");
        assertCause(
                explain(Definition.of(Language.FILTER, "feed.entry.price > 1"), FEED),
                Cause.Kind.ROOT_NAMED,
                "Write entry.price.");
        assertCause(
                explain(Definition.of(Language.FILTER, "TRUE").withSelect(List.of("a")), FEED),
                Cause.Kind.FORMAT,
                "only JSON");
        FullExplanation topical =
                explain(Definition.of(Language.FILTER, "total = 25").withTopics(Set.of("orders")), ORDER);
        assertCause(topical, Cause.Kind.TOPIC, "'orders'");
        assertThat(topical.tests())
                .extracting(Finding::verdict)
                .containsExactly(TestVerdict.FAILED, TestVerdict.PASSED);
    }

    @Test
    void showsTestsAsWrittenAndTheNearestItemsFirst() {
        Finding whole = explain(
                        Definition.of(
                                Language.FILTER,
                                "(gift IS NULL) and status <> 'x' AND all lines (qty > 0) AND ANY lines (sku = 'A-17' AND qty > 5)"),
                        ORDER)
                .tests()
                .get(0);

        assertThat(whole.parts())
                .extracting(Finding::test)
                .containsExactly(
                        "gift IS NULL", "status <> 'x'", "all lines (qty > 0)", "ANY lines (sku = 'A-17' AND qty > 5)");
        Finding nearest = whole.parts().get(3).parts().get(0);
        assertThat(nearest.test()).isEqualTo("lines[1]");
        assertThat(nearest.parts().get(1).saw()).containsExactly(new Seen("lines[1].qty", Seen.Type.NUMBER, "5"));
    }

    @Test
    void tellsHowASubscriptionRuns() {
        assertThat(explain(Definition.of(Language.FILTER, "status = 'x' AND total < 20"), ORDER)
                        .execution())
                .isEqualTo(new Execution(Execution.Evaluator.NATIVE, "", true, List.of("status = 'x' and total < 20")));
        assertThat(explain(Definition.of(Language.FILTER, "NOT status = 'x'"), ORDER)
                        .execution()
                        .indexed())
                .isFalse();
        Execution saxon = explain(Definition.of(Language.XPATH, "//a[@k = 'v'][b = c]"), FEED)
                .execution();
        assertThat(saxon.evaluator()).isEqualTo(Execution.Evaluator.SAXON);
        assertThat(saxon.prefilter()).contains("//a/@k = 'v'");
    }

    @Test
    void boundsWhatItShowsAndEscapesControlCharacters() {
        String value = "\"\\u001b[2J" + "x".repeat(5_000) + "\"";
        String message = "{\"a\":[" + String.join(",", Collections.nCopies(100, value)) + "]}";
        String text = ExplanationText.of(explain(Definition.of(Language.FILTER, "a = 'y'"), message), "", "m");

        assertThat(text)
                .hasSizeLessThan(1_000)
                .contains("and 97 more values", "\\u001B[2J")
                .doesNotContain("\u001b");
    }

    @Test
    void keepsTheVerdictWhenTheMessageIsTooLargeForDetails() {
        FullExplanation explanation =
                explain(Definition.of(Language.FILTER, "a = 2"), "{\"a\":[" + "1,".repeat(500_000) + "2]}");

        assertThat(explanation.matches()).isTrue();
        assertThat(explanation.tests().get(0).notes())
                .singleElement()
                .asString()
                .startsWith("no details");
    }

    private static void assertCause(FullExplanation explanation, Cause.Kind kind, String words) {
        assertThat(explanation.matches()).isFalse();
        assertThat(explanation.causes()).singleElement().satisfies(cause -> {
            assertThat(cause.detail()).contains(words);
            assertThat(cause.kind()).isEqualTo(kind);
        });
    }

    private static FullExplanation explain(Definition definition, String message) {
        return EXPLAINER.explain(definition, Payload.of(message.getBytes(StandardCharsets.UTF_8)), Instant.EPOCH);
    }
}
