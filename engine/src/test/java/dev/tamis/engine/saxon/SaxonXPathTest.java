package dev.tamis.engine.saxon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ReadLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import net.sf.saxon.Configuration;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.sxpath.XPathEvaluator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SaxonXPathTest {
    private static final SaxonXPath SAXON = new SaxonXPath(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
    private static final String STOCK = """
            <!DOCTYPE stock [<!ATTLIST bin code ID #IMPLIED>]><?audit due?>
            <stock xmlns:w="urn:depot"><bin code="b1"><n>none</n><n>7</n></bin><!--spare-->\
            <w:note>a<![CDATA[<i>]]>b&lt;/i></w:note></stock>""";

    private static boolean holds(String xpath, String xml) {
        return SAXON.plan(Definition.of(Language.XPATH, xpath)).evaluator().holds(new OneMessage(xml));
    }

    @Test
    void aLongTextIsOneNodeWithEachOfItsCharacters() {
        String xml = "<t>" + "a\uD83C\uDF0Aé".repeat(100_000) + "</t>";

        assertThat(holds(
                        "count(/t/text()) = 1 and string-length(/t) = 300000 and ends-with(/t, 'a\uD83C\uDF0Aé')", xml))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id('b1')/n[2] = '7' and /processing-instruction(audit) = 'due' and //comment() = 'spare'",
                "count(//*:note/text()) = 1 and name(//*:note) = 'w:note' and /*/namespace::w = 'urn:depot'",
                "//n > 6 and 6 < //n and //n = (1, 7) and not(//n != 7) and //n > -1",
                "some $n in //n satisfies $n = 7",
                "current-dateTime() = xs:dateTime('2026-03-04T05:06:07Z') and implicit-timezone() = xs:duration('PT0S')",
                "map:size(map{1: 2}) + array:size(array{1, 2}) + math:sqrt(4) = fn:abs(-5)",
                "map{'a': //n, 'b': 2}?a = 'none' and [//n, 3](2) = 3 and array:flatten([1, [2]]) = 2",
                "fold-left(1 to 4, 0, function($sum, $i) { $sum + $i }) = 10",
                "let $k := 2, $f := function($x) { $x * $k } return for-each((1, 2), $f) = 4",
                "for-each(//n, string#1) = 'none' and //n[1]/name#0() = 'n' and xs:integer#1('3') = 3",
                "contains(?, 'on')(//n[1]) and map{1: concat#2}(1)('a', 'b') = 'ab' and function-arity(concat#3) = 3",
                "string-join(sort(//n, (), string-length#1), '+') = '7+none' and deep-equal(//n, //bin/*)",
                "replace(//n[1], '(n)', '$1$1') = 'nnonne' and tokenize('a b', ' ')[2] = 'b' and matches('A', 'a', 'i')",
                "analyze-string('a1', '\\d')/fn:match = 1 and contains(//n[1], substring(//n[1], 2))",
                "round(1.26, 1) = 1.3 and format-date(current-date(), '[Y,4]-[M01]') = '2026-03'",
                "parse-xml-fragment(//*:note)/i = 'b' and parse-xml('<x>1</x>')/x = 1",
                "parse-json('{\"a\":[1]}')?a?1 = 1 and json-to-xml('[1]')//fn:number = 1",
                "serialize(//n[2]) = '<n xmlns:w=\"urn:depot\">7</n>'",
                "node-name(//*:note) = QName(concat('urn:', 'depot'), 'note')",
                "compare('a', 'A', 'http://www.w3.org/2013/collation/UCA?strength=primary') = 0",
                "let $s := (1 to 50000) ! (. * 2) return sum(for $i in 1 to count($s) return $s[$i]) > 0"
            })
    void runsAllOfXPath(String xpath) {
        assertThat(holds(xpath, STOCK)).isTrue();
        assertThat(holds("not(" + xpath + ")", STOCK)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data(//n) = 7", "//n = 3 + 4", "xs:integer(//n[1])", "contains(//n, 'x')", "error()"})
    void otherDynamicErrorsAreFailures(String xpath) {
        assertThatThrownBy(() -> holds(xpath, STOCK))
                .isInstanceOf(EvaluationFailure.class)
                .hasMessageMatching(".* \\([A-Z]{4}\\d{4}\\)");
    }

    @Test
    void xpath1ConvertsAsItAlwaysDid() {
        String xpath = "contains(//n, 'one') and //n != 7 and '10' > '9' and //gone = false()";
        Definition definition = new Definition(Language.XPATH, xpath, Map.of(), true, Set.of());
        assertThat(SAXON.plan(definition).evaluator().holds(new OneMessage(STOCK)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "doc('a.xml')",
                "doc#1",
                "'a.xml' => doc()",
                "doc(?)",
                "function() { doc-available('a.xml') }",
                "if (true()) then 1 else collection()",
                "uri-collection()",
                "unparsed-text-lines('a')",
                "json-doc('a')",
                "available-environment-variables()",
                "transform(map{})",
                "load-xquery-module('a')",
                "function-lookup(xs:QName('fn:doc'), 1)",
                "Q{http://saxon.sf.net/}doc('a.xml', map{})"
            })
    void refusesFunctionsThatReadOutside(String xpath) {
        assertThatThrownBy(() -> holds(xpath, STOCK))
                .isInstanceOf(InvalidCondition.class)
                .hasMessageContaining("is not allowed");
    }

    @Test
    void checksCompiledTreesByThemselves() throws Exception {
        Expression call = new XPathEvaluator(new Configuration())
                .createExpression("doc(/a)/b")
                .getInternalExpression();
        assertThatThrownBy(() -> new Metering().afterCompiling(call)).hasMessageContaining("doc() is not allowed");
    }

    @Test
    void parsedTextReadsNoFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private");
        String xpath = "parse-xml('<!DOCTYPE x [<!ENTITY e SYSTEM \"" + file.toUri() + "\">]><x>&e;</x>') = 'private'";
        assertThatThrownBy(() -> holds(xpath, STOCK)).hasMessageContaining("FODC0006");
    }

    @Test
    void namesNoJavaClass() {
        assertThatThrownBy(() -> holds("compare(/*, 'b', 'http://saxon.sf.net/collation?lang=en')", STOCK))
                .hasMessageContaining("FOCH0002");
        assertThatThrownBy(() -> holds("serialize(., map{'method': 'Q{urn:x}java.lang.Object'})", STOCK))
                .hasMessageContaining("SEPM0016");
        assertThatThrownBy(() -> holds("matches(/*, 'a', ';j')", STOCK)).hasMessageContaining("FORX0001");
    }

    @Test
    void printsNothing() {
        PrintStream original = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed));
        try {
            SaxonXPath fresh = new SaxonXPath(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
            String xpath = "trace(//n, 'seen') and (@a/@b or //n[1] = (div, 'none') or xs:integer('x'))";
            assertThat(fresh.plan(Definition.of(Language.XPATH, xpath))
                            .evaluator()
                            .holds(new OneMessage(STOCK)))
                    .isTrue();
        } finally {
            System.setErr(original);
        }
        assertThat(printed.toString()).isEmpty();
    }
}
