package dev.tamis.engine.language.xpath;

import static dev.tamis.engine.condition.Condition.Constant.TRUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.Some;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ReadLimits;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XPathLanguageTest {
    private static final XPathLanguage XPATH = new XPathLanguage(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
    private static final Step A = Step.child(NodeKind.ELEMENT, "a");

    private static Condition compile(String text) {
        return compile(text, Map.of("p", "urn:p"));
    }

    private static Condition compile(String text, Map<String, String> namespaces) {
        return XPATH.compile(new Definition(Language.XPATH, text, namespaces, false, Set.of()));
    }

    private static Step element(String name) {
        return new Step(Axis.CHILD, NodeKind.ELEMENT, "", name);
    }

    private static Path absolute(Step... steps) {
        return Path.of(PathOrigin.DOCUMENT, steps);
    }

    private static boolean isDelegated(Condition condition) {
        return condition instanceof Condition.And and && and.parts().get(1) instanceof Condition.Delegated;
    }

    @Test
    void aPathIsOneNode() {
        assertThat(compile("/a//b/c"))
                .isEqualTo(new Some(absolute(element("a"), element("b").along(Axis.DESCENDANT), element("c")), TRUE));
        Step x = new Step(Axis.CHILD, NodeKind.ATTRIBUTE, "", "x");
        assertThat(compile("/a/b[@x='1']"))
                .isEqualTo(new Some(
                        absolute(element("a"), element("b"), x),
                        Condition.passes(new ValueTest.TextIn(TextReading.STRING, Set.of("1")))));
    }

    @Test
    void positionsCountAfterEarlierPredicates() {
        Condition hasB = new Some(Path.of(PathOrigin.HERE, element("b")), TRUE);
        assertThat(compile("/a[b][last()]"))
                .isEqualTo(new Some(Path.DOCUMENT, new Condition.Ranked(element("a"), hasB, -1, -1, TRUE)));
        assertThat(compile("/a[2][b]"))
                .isEqualTo(new Some(Path.DOCUMENT, new Condition.Ranked(element("a"), TRUE, 2, 2, hasB)));
    }

    @Test
    void theDefaultNamespaceIsForElementsOnly() {
        assertThat(compile("/a", Map.of("", "##any"))).isEqualTo(new Some(absolute(A), TRUE));
        assertThat(compile("/a/@x", Map.of("", "urn:p"))).isEqualTo(compile("/p:a/@x"));
    }

    @Test
    void evenAConstantNeedsAnXmlMessage() {
        assertThat(compile("true()")).isEqualTo(new Some(Path.DOCUMENT, TRUE));
        assertThat(((Condition.And) compile("1 idiv 1")).parts()).first().isEqualTo(new Some(Path.DOCUMENT, TRUE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            /child::a/descendant::b/attribute::c      ~ /a//b/@c
            /descendant-or-self::node()/child::a      ~ //a
            a/./self::node()[b]                       ~ /a/b
            /*/self::a                                ~ /a
            /Q{urn:p}a/Q{urn:p}*/Q{}b                 ~ /p:a/p:*/b
            /a[ 5 < b ]                               ~ /a/b>5.0e0
            /a[b = "it's"]                            ~ /a/b = 'it''s'
            /a[b = (1, -2)]                           ~ /a/b[. = 1 or . = -2]
            fn:exists(/a) and boolean(/b)             ~ not(empty(/a)) and count(/b) > 0
            /a/(b union c)                            ~ /a[b or c]
            /or/and[or or and]                        ~ /or/and[(or) | (and)]
            /a[position() = 2]                        ~ /a[2]
            /größe/名前                               ~ größe[名前]
            /a[lower-case(@x) = 'u']                  ~ /a/@x[lower-case(.) = 'u']
            some $v in /a/b satisfies $v/c = 1        ~ /a/b[c = 1]
            every $v in /a satisfies $v/c = 'u' ~ not(/a[not(c = 'u')])
            let $v := /a return if ($v/b) then 1 else () ~ /a/b
            /a[normalize-space(@x)]                   ~ /a/@x[normalize-space() != '']
            """)
    void spellingsOfOneThingGiveOneTree(String one, String other) {
        assertThat(compile(one)).isInstanceOf(Some.class).isEqualTo(compile(other));
    }

    @Test
    void onlyPathsThatMayRepeatNeedAFallback() {
        assertThat(compile("//a[contains(@x, 'u') or ends-with(., 'u')]")).isInstanceOf(Some.class);
        assertThat(compile("//a[contains(b, 'u')]"))
                .isInstanceOf(Condition.Fallback.class)
                .isEqualTo(compile("//a[contains(b, 'u')]"))
                .isNotEqualTo(compile("//a[contains(b, 'u') ]"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(//a)[2]", "/descendant::a[2]", "//a[count(b)]", "//a/..", "/a (: why :)", "/a[b = c]"})
    void theRestGoesToSaxon(String text) {
        assertThat(compile(text)).matches(XPathLanguageTest::isDelegated).isEqualTo(compile(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            /a/b[@x = '1'][c = d]                     ~ /a/b[@x = '1' and c and d]
            //a/ancestor::b[@x = 5]                   ~ //a[//b/@x = 5]
            (/a/b)[1] = 1                             ~ /a/b = 1
            count(//a/..) = 2                         ~ //a
            /a[upper-case((b)[1]) = 'U' or c eq 'u']  ~ /a[b[upper-case(.) = 'U'] or c = 'u']
            if (/a/b = 1) then /a/.. else ()          ~ /a/b = 1 and /a
            /a[not(b = c)]                            ~ /a
            some $v in /a/b satisfies $v/c = $v/d     ~ /a/b and /a/b/c and /a/b/d
            """)
    void saxonRunsBehindAPrefilter(String text, String prefilter) {
        assertThat(((Condition.And) compile(text)).parts()).first().isEqualTo(compile(prefilter));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            /a[b                 ~ 5  ~ expected
            /a/b[c]d             ~ 8  ~ Unexpected token
            /a ^ b               ~ 4  ~ Invalid character
            /a/q:b               ~ 4  ~ prefix 'q'
            /a[b = 'u]           ~ 8  ~ no closing quote
            /a[frob(b)]          ~ 4  ~ there is no function frob()
            /a[contains(b)]      ~ 4  ~ contains
            /a[b = $xs:limit]    ~ 8  ~ $xs:limit is not defined
            /a[doc('x')]         ~ 4  ~ doc() is not allowed
            /a[1 + 'x']          ~ 4  ~ Arithmetic
            ``                   ~ 1  ~ empty
            """)
    void aRefusalGivesPlaceAndCause(String text, int column, String cause) {
        InvalidCondition refusal = catchThrowableOfType(InvalidCondition.class, () -> compile(text));
        assertThat(refusal.reason()).contains(cause);
        assertThat(refusal.column()).isEqualTo(column);
    }

    @Test
    void longListsAreOrdinary() {
        String texts = IntStream.range(0, 10_000).mapToObj(i -> "'v" + i + "'").collect(Collectors.joining(","));
        Condition.Passes passes = (Condition.Passes) ((Some) compile("/a[. = (" + texts + ")]")).then();
        assertThat(((ValueTest.TextIn) passes.test()).texts()).hasSize(10_000);
        assertThat(compile("/a[name(.) = (" + texts + ")]")).matches(XPathLanguageTest::isDelegated);
        assertThat(compile("/a[" + "b = c or ".repeat(2_000) + "d]")).matches(XPathLanguageTest::isDelegated);
    }

    @Test
    void aChainOfUnionsDoesNotMultiply() {
        Condition condition = compile("/(a|b)".repeat(40));
        assertThat(condition).matches(XPathLanguageTest::isDelegated);
        assertThat(condition.toString().length()).isLessThan(100_000);
    }

    @Test
    void limitsAreNamed() {
        for (String deep :
                List.of("(".repeat(50_000), "a[".repeat(50_000), "/a".repeat(50_000), "1+".repeat(50_000) + 1)) {
            assertThatThrownBy(() -> compile(deep))
                    .isInstanceOf(InvalidCondition.class)
                    .hasMessageContaining("limit of 200");
        }
        assertThatThrownBy(() -> compile("-".repeat(500_000) + "a")).isInstanceOf(InvalidCondition.class);
        assertThatThrownBy(() -> compile("/a = " + "9".repeat(1_001))).hasMessageContaining("limit of 1000");
        assertThatThrownBy(() -> compile("a".repeat(2_000_000))).hasMessageContaining("limit of 1048576");
    }
}
