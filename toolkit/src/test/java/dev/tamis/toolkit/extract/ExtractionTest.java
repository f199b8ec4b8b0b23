package dev.tamis.toolkit.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.ReadLimits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtractionTest {
    private static final String DTD = """
            <!ENTITY % parts "section|figure">
            <!ELEMENT r (section*)>
            <!ELEMENT section (title?, p*, (%parts;)*)>
            <!ELEMENT title (#PCDATA)><!ELEMENT p (#PCDATA)><!ELEMENT figure (#PCDATA)>""";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** Each document breaks off at the first point where its result can be known. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            //section[title='XML']; false; <r><section><title>XML</title></section>; <section><title>XML</title></section>
            //section[figure='XML']/title; false; <r><section><title>a</title><figure>XML</figure>; <title>a</title>
            //section[.//title[contains(., 'XML')]]//figure; false; <r><section><figure/><section><title>an XML<!---->; <figure/>
            //section[p[1]!='a' or not(p[1])]/title; false; <r><section><title/><p>ab</p>; <title/>
            //section[not(p[1]='a')]/title; false; <r><section><title/><p></p>; <title/>
            //p[position() < last()]; false; <r><p>1</p><p>; <p>1</p>
            //section/@id; false; <r><section id='1'>; 1
            //section[not(title)]/p; true; <r><section><p>1</p>; <p>1</p>
            //section/p[last()]; true; <r><section><p>1</p><p>2</p><figure>; <p>2</p>
            """)
    void printsAResultAsSoonAsItIsDecided(String xpath, boolean withDtd, String start, String result) {
        assertThatThrownBy(() -> run(xpath, start, withDtd, 1 << 20)).isInstanceOf(MalformedInput.class);
        assertThat(results()).containsExactly(result);
    }

    @Test
    void aDtdDropsBuffersEarlier() throws IOException {
        String xml = "<r><section><title>no</title>" + "<p>words</p>".repeat(1_000) + "</section></r>";

        assertThat(run("//section[title='XML']", xml, false, 1 << 20).peakBytes())
                .isGreaterThan(12_000);
        assertThat(run("//section[title='XML']", xml, true, 1 << 20).peakBytes())
                .isLessThan(100);
        assertThatThrownBy(() -> run("//section[title='XML']", xml, false, 5_000))
                .hasMessageMatching("1:\\d+: what waits .* passes the buffer limit of 5,000 bytes");
    }

    @Test
    void refusesADocumentThatBreaksTheOrder() {
        assertThatThrownBy(() -> run(
                        "//section[title='XML']", "<r><section><p/>\n<title>XML</title></section></r>", true, 1 << 20))
                .hasMessageStartingWith("2:1: the DTD does not allow <title> here:"
                        + " it declares <section> as (title?,p*,(section|figure)*)");
        assertThatThrownBy(() -> ElementOrder.of("\n<!ELEMENT a (b,|c)>".getBytes(UTF_8)))
                .hasMessageMatching("2:\\d+: invalid DTD: .*");
    }

    @Test
    void writesASelectedNodeThatIsLargerThanTheLimit() throws IOException {
        String large = "<a>" + "<b x='1'/>é😀".repeat(5_000).replace('\'', '"') + "<c/></a>";

        Extraction.Report report = run("//a | //c", "<r>" + large + "</r>", false, 4_000);

        assertThat(results()).containsExactly(large.replace("\"", "\\\""), "<c/>");
        assertThat(report.results()).isEqualTo(2);
    }

    @Test
    void theLimitOnAMessageDoesNotBindARunOfText() throws IOException {
        Extraction extraction = new Extraction(ConditionLimits.DEFAULT, new ReadLimits(1_000, 10, 10, 10));
        extraction.add(Definition.of(Language.XPATH, "/r/text()"));
        String text = "word ".repeat(50_000);

        extraction.run(new ByteArrayInputStream(("<r>" + text + "</r>").getBytes(UTF_8)), null, 50_000, out);

        assertThat(results()).containsExactly(text);
    }

    @Test
    void testsTextThatIsLongerThanTheLimit() throws IOException {
        run("/r[contains(., 'ab') and . != 'x']/@id", "<r id='1'>" + "<p>a</p>".repeat(5_000) + "b</r>", false, 1_000);

        assertThat(results()).containsExactly("1");
    }

    @Test
    void reportsSeveralNodesWhereOneIsWantedAndGoesOn() throws IOException {
        Extraction.Report report = run(
                "//s[contains(t, 'x')]/@n", "<r><s n='1'><t>x</t><t/></s><s n='2'><t>x</t></s></r>", false, 1 << 20);

        assertThat(results()).containsExactly("2");
        assertThat(report.errors().values()).singleElement().asString().startsWith("XPTY0004");
    }

    @Test
    void boundsEntitiesForEachEventAndNotForTheDocument() throws IOException {
        run(
                "/r/q",
                "<!DOCTYPE r [<!ENTITY e '" + "e".repeat(1_000) + "'>]><r>" + "<p>&e;</p>".repeat(2_000) + "<q/></r>",
                false,
                1_000);

        assertThat(results()).containsExactly("<q/>");
    }

    private Extraction.Report run(String xpath, String xml, boolean withDtd, long limit) throws IOException {
        Extraction extraction = new Extraction(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
        assertThat(extraction.add(Definition.of(Language.XPATH, xpath))).isNull();
        ElementOrder order = withDtd ? ElementOrder.of(DTD.getBytes(UTF_8)) : null;
        return extraction.run(new ByteArrayInputStream(xml.getBytes(UTF_8)), order, limit, out);
    }

    private List<String> results() {
        return out.toString(UTF_8)
                .lines()
                .map(line -> line.substring(line.indexOf("\"result\":\"") + 10, line.length() - 2))
                .toList();
    }
}
