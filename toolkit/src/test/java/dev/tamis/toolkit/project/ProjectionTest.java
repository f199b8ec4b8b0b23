package dev.tamis.toolkit.project;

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
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionTest {
    private static final String DOCUMENT =
            "<r v='1'><a x='1' y='2'>s<b z='3'>t</b><e/>u</a><a><!--n--></a><c><b/></c></r>";

    private final Projection projection = new Projection(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
    private final List<String> notices = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            XPATH; //nothing; <r/>
            XPATH; //a/b; <r><a><b/></a></r>
            XPATH; //*[@x = 1]; <r><a x="1"/></r>
            XPATH; //a = 'stu'; <r><a>s<b>t</b>u</a><a/></r>
            XPATH; //a/text(); <r><a>s<!---->u</a></r>
            XPATH; count(//b) > count(/r/c/preceding-sibling::a); <r><a><b/></a><a/><c><b/></c></r>
            FILTER; a.@y > 1 AND EXISTS c; <r><a y="2"/><c/></r>
            XQUERY; for $a in /r/a where $a/@x return <n>{$a/b}</n>; <r><a x="1"><b z="3">t</b></a><a/></r>
            XQUERY; let $r := /r return count($r//b); <r><a><b/></a><c><b/></c></r>
            """)
    void keepsOnlyWhatASubscriptionSees(Language language, String text, String expected) throws IOException {
        projection.addSubscription("s", Definition.of(language, text));

        assertThat(project(DOCUMENT.getBytes(UTF_8))).isEqualTo(expected + "\n");
    }

    @ParameterizedTest
    @CsvSource({"XPATH, urn:d", "XPATH, ##any", "XQUERY, urn:d", "XQUERY, ##any"})
    void followsTheDefaultElementNamespace(Language language, String uri) throws IOException {
        projection.addSubscription("s", Definition.of(language, "sum(//a)").withNamespaces(Map.of("", uri)));

        assertThat(project("<r xmlns='urn:d'><a>1</a><b/></r>".getBytes(UTF_8)))
                .isEqualTo("<r xmlns=\"urn:d\"><a>1</a></r>\n");
    }

    @Test
    void keepsEveryByteWhenNothingCanBeProved() throws IOException {
        String xml = "<!DOCTYPE r [<!ATTLIST a x ID #IMPLIED>]><r><a x='k'/></r>";
        projection.addSubscription("by-id", Definition.of(Language.XPATH, "id('k')"));

        assertThat(projection.whyEverythingIsKept()).startsWith("'by-id': id()");
        assertThat(project(xml.getBytes(UTF_8))).isEqualTo(xml);
    }

    /** Each kind of markup is cut at each of its bytes by the end of the skimmer's window. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<!--><k>-></x>-->",
                "<![CDATA[<k>]></x>]]]>",
                "<?p <k>?</x>??>",
                "<x a='>' b=\"'/>\">\"'></x\n>",
                "<x a='/'/>"
            })
    void skimmingIsNotMisledByWhatLooksLikeTags(String markup) throws IOException {
        projection.addSelection(Definition.of(Language.XPATH, "/r/k"));
        for (String around : List.of("%s", "<skipped>%s</skipped>", "<k>%s</k>")) {
            for (int shift = 0; shift < markup.length() + 24; shift++) {
                String xml = "<r>" + " ".repeat((1 << 16) - shift - 3) + around.formatted(markup) + "<k>1</k></r>";
                assertThat(project(xml.getBytes(UTF_8))).endsWith("<k>1</k></r>\n");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "ISO-8859-1, true", "UTF-16, false", "IBM037, false"})
    void skimsOnlyEncodingsThatExtendAscii(String encoding, boolean skims) throws IOException {
        projection.addSelection(Definition.of(Language.XPATH, "//é"));
        String xml = "<?xml version='1.0' encoding='" + encoding
                + "'?><!DOCTYPE r SYSTEM 'a[>.dtd'><r><x/><é>ü&eacute;</é></r>";

        assertThat(project(xml.getBytes(encoding))).isEqualTo("<r><é>üé</é></r>\n");
        assertThat(notices).hasSize(skims ? 0 : 1);
    }

    @Test
    void parsesADocumentWhoseEntitiesMayHoldElements() throws IOException {
        projection.addSelection(Definition.of(Language.XPATH, "/r/k"));

        assertThat(project("<!DOCTYPE r [<!ENTITY e '<k/>'>]><r>&e;</r>".getBytes(UTF_8)))
                .isEqualTo("<r><k/></r>\n");
        assertThat(notices).singleElement().asString().contains("DOCTYPE");
    }

    @Test
    void evenATrustedDocumentMayNotBeCutShort() {
        projection.addSelection(Definition.of(Language.XPATH, "/r/k"));
        for (int length = 0; length < DOCUMENT.length(); length++) {
            InputStream start = new ByteArrayInputStream(DOCUMENT.getBytes(UTF_8), 0, length);
            assertThatThrownBy(() -> projection.writeTrusted(start, new ByteArrayOutputStream(), notices::add))
                    .isInstanceOf(MalformedInput.class);
        }
    }

    @Test
    void goesOnWhenTheAutomatonIsFull() throws IOException {
        projection.addSelection(Definition.of(Language.XPATH, "//a" + "/*".repeat(16) + "/@x"));
        Random random = new Random(1);
        StringBuilder xml = new StringBuilder("<r>");
        int expected = 0;
        for (int branch = 0; branch < 4_000; branch++) {
            List<String> names = Stream.generate(() -> random.nextBoolean() ? "a" : "b")
                    .limit(24)
                    .toList();
            names.forEach(name -> xml.append('<').append(name).append('>'));
            xml.append("<c x='1'/>");
            IntStream.range(0, 24)
                    .forEach(i -> xml.append("</").append(names.get(23 - i)).append('>'));
            expected += names.get(8).equals("a") ? 1 : 0;
        }

        assertThat(project((xml + "</r>").getBytes(UTF_8)).split("x=", -1)).hasSize(expected + 1);
    }

    private String project(byte[] xml) throws IOException {
        ByteArrayOutputStream parsed = new ByteArrayOutputStream();
        ByteArrayOutputStream skimmed = new ByteArrayOutputStream();
        projection.write(new ByteArrayInputStream(xml), parsed);
        projection.writeTrusted(new ByteArrayInputStream(xml), skimmed, notices::add);
        assertThat(skimmed.toString(UTF_8)).isEqualTo(parsed.toString(UTF_8));
        return parsed.toString(UTF_8);
    }
}
