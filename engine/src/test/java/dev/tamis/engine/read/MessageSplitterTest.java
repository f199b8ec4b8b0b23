package dev.tamis.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageSplitterTest {
    private static final ReadLimits SMALL = new ReadLimits(60, 8, 100_000, 100);

    /** A tilde stands for a line break, and {@code !n} for a refusal on line n. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    ~ ~                                          | ``
                    [ ]                                          | ``
                    {"a":"}\\""}{"b":"\\\\"} {}                  | {"a":"}\\""} {"b":"\\\\"} {}
                    {"a":[~{},~{}~]}~{}                          | {"a":[~{},~{}~]} {}
                    [{"a":1},~ {}]~[{}]                          | {"a":1} {} {}
                    {}~{"a":x}~oops {}~[{}]~{}                   | {} !2 !3 !4 {}
                    {"a":1~  {"b":2}                             | !1 {"b":2}
                    {"a":~{"a":[~{"b":2}                         | !1 !2 {"b":2}
                    {~ "a": "x,~ "b": [~  {}~ ]~}~{"c":1}        | !2 {"c":1}
                    [~ {"a":"x~ {"b":1},~ {}~]                   | !2 {"b":1} {}
                    [1,~"],",~[{}],~{}]                          | !1 !2 !3 {}
                    [{}~{},~,{},]                                | {} !2 {} !3 {} !3
                    [{},~{}                                      | {} {} !2
                    {"a":[[[[[[[[]]]]]]]]}~{}                    | !1 {}
                    <a/>                                         | <a/>
                    """)
    void cutsAndGoesOnAfterFaults(String source, String expected) {
        byte[] bytes = source.replace('~', '\n').getBytes(UTF_8);
        assertThat(summary(MessageSplitter.of(bytes, null, SMALL))).isEqualTo(expected);
        assertThat(summary(MessageSplitter.of(new Trickle(bytes), SMALL))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <a/><b>1</b><a><a/><a></a><ab></ab></a>                  | <a/>; <b>1</b>; <a><a/><a></a><ab></ab></a>
            <a x="/>"><![CDATA[</a>]]><!--</a>--><?p </a>?></a ><b/> | <a x="/>"><![CDATA[</a>]]><!--</a>--><?p </a>?></a >; <b/>
            <a/><!--c--><!DOCTYPE b [<!ENTITY e "<b>]>">]><b/><c/>   | <a/><!--c-->; <!DOCTYPE b [<!ENTITY e "<b>]>">]><b/>; <c/>
            <a><b x="~<?xml version="1.0"?><a/>                      | <a><b x="; <?xml version="1.0"?><a/>
            <r><a></a></a><b/></r>junk</r><é/>\uFEFF<é/>            | <r><a></a></a><b/></r>junk</r>; <é/>; <é/>
            <a/>~~<b/>~                                              | <a/>; <b/>
            """)
    void cutsOneXmlDocumentAfterAnother(String source, String expected) {
        for (String encoding : List.of("UTF-8", "UTF-16LE", "UTF-32BE")) {
            byte[] bytes = source.replace('~', '\n').getBytes(Charset.forName(encoding));
            for (InputStream stream : List.of(new ByteArrayInputStream(bytes), new Trickle(bytes))) {
                MessageSplitter splitter = MessageSplitter.of(stream, ReadLimits.DEFAULT);
                assertThat(Stream.generate(splitter::next)
                                .takeWhile(Objects::nonNull)
                                .map(piece -> piece.text().strip()))
                        .containsExactly(expected.split("; "));
            }
        }
    }

    @Test
    void eachXmlDocumentHasItsOwnPlaceEncodingAndLimit() {
        String source = "<a>" + "x".repeat(200_000) + "</a>\n<?xml version='1.0' encoding='latin1'?><é/>\n <b/>";
        MessageSplitter splitter = MessageSplitter.of(new ByteArrayInputStream(source.getBytes(ISO_8859_1)), SMALL);
        assertThatThrownBy(splitter::next).hasMessageContaining("size limit");
        assertThat(splitter.next().text()).contains("<é/>");
        assertThat(splitter.next().placeInSource(new MalformedInput(1, 2, "why", false)))
                .hasMessage("3:3: why");
        assertThat(splitter.next()).isNull();
    }

    @Test
    void aLineCutAnywhereCostsNoOtherLine() {
        String line = "{\"a\":[{\"b\":\"x\\\"{\"},[1,true]],\"c\":{\"d\":{}}}";
        for (int first = 1; first < line.length(); first++) {
            for (int second = 1; second < line.length(); second += 2) {
                String source = String.join(
                        "\r\n",
                        line.substring(0, first),
                        line.substring(0, second),
                        line,
                        line.substring(0, first),
                        line);
                assertThat(summary(MessageSplitter.of(source.getBytes(UTF_8), null, ReadLimits.DEFAULT)))
                        .as(source)
                        .isEqualTo("!1 !2 " + line + " !4 " + line);
            }
        }
    }

    @Test
    void endsOnAnyInputAndGivesTheSameHoweverItArrives() {
        Random random = new Random(2);
        String[] parts = {"{", "}", "[", "]", ",", "\"a\":", "\"", "\\", "\n", " ", "1", "{}", "é", "{\"a\":[{}]}"};
        for (int round = 0; round < 1_000; round++) {
            byte[] bytes = random.ints(random.nextInt(40), 0, parts.length)
                    .mapToObj(i -> parts[i])
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            assertThat(summary(MessageSplitter.of(new Trickle(bytes), SMALL)))
                    .isEqualTo(summary(MessageSplitter.of(bytes, null, SMALL)));
            ItemPath path = new ItemPath("a");
            assertThat(summary(MessageSplitter.each(path, new Trickle(bytes), SMALL)))
                    .isEqualTo(summary(MessageSplitter.each(path, new ByteArrayInputStream(bytes), SMALL)));
        }
    }

    @Test
    void theSizeLimitBindsEachMessageAndNotTheSource() {
        String fits = "{\"a\":\"" + "x".repeat(52) + "\"}";
        String source = (fits + "\n").repeat(3000) + "{\"a\":\"" + "x".repeat(300_000) + "\"}\n{}";
        assertThat(summary(MessageSplitter.of(stream(source), SMALL)))
                .isEqualTo((fits + " ").repeat(3000) + "!3001 {}");
        assertThatThrownBy(MessageSplitter.of(stream("<a>" + fits + "</a>"), SMALL)::next)
                .hasMessageContaining("size limit of 60");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void givesJsonAsUtf8WithItsPlace(String encoding) {
        byte[] bytes = "\uFEFF\n {\"é\":\"😀\"} {\"b\":x}".getBytes(Charset.forName(encoding));
        MessageSplitter splitter = MessageSplitter.of(new Trickle(bytes), SMALL);
        assertThat(splitter.next().bytes()).isEqualTo("{\"é\":\"😀\"}".getBytes(UTF_8));
        Piece second = splitter.next();
        assertThat(second.placeInSource(new MalformedInput(1, 6, "why", false))).hasMessage("2:17: why");
        assertThat(second.placeInSource(new MalformedInput(2, 6, "why", false))).hasMessage("3:6: why");
    }

    @Test
    void followsAGivenCharset() {
        for (String message : List.of("{\"é\":1}", "<é/>")) {
            assertThat(summary(MessageSplitter.of(message.getBytes(ISO_8859_1), ISO_8859_1, SMALL)))
                    .isEqualTo(message);
        }
    }

    @Test
    void waitsForNothingBeyondTheMessage() {
        assertThat(MessageSplitter.of(thenSilence("{}"), SMALL).next().text()).isEqualTo("{}");
        assertThat(MessageSplitter.of(thenSilence("<a>1</a>\n"), SMALL).next().text())
                .isEqualTo("<a>1</a>\n");
        assertThat(MessageSplitter.of(thenSilence("[{\"a\":1}"), SMALL).next().text())
                .isEqualTo("{\"a\":1}");
        assertThat(MessageSplitter.each(new ItemPath("//b"), thenSilence("<feed><b>1</b>\n"), SMALL)
                        .next()
                        .text())
                .isEqualTo("<b>1</b>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
                    a.b    | {"b":{},"a":[{"b":[[{"n":1.50}],null]},{"b":{ }}]}        | {"n":1.50} { }
                    `a.b`  | [{"a.b":{}},{"a":{"b":{"x":1}}}]                          | {}
                    a      | {"a":[{},~7,{}]}~{"a":[~{"a":{"k":1}}~{"x":oops}          | {} !2 {} !3 {"k":1} !5
                    /a     | {"a":{}}                                                  | !1
                    /a/*   | <a>x<b k="&#10;&quot;">&eacute;&lt;<!--c--></b><c/></a>   | <b k="&#10;&quot;">é&lt;<!--c--></b> <c></c>
                    b.c    | <a><b><c>1</c></b><c>2</c></a>                            | <c>1</c>
                    //b    | <b>1<c><b>2</b></c></b>                                   | <b>1<c><b>2</b></c></b> <b>2</b>
                    //b    | <a xmlns="u" xmlns:p="v"><p:b xmlns:p="w"/></a>           | <p:b xmlns="u" xmlns:p="w"></p:b>
                    //b    | <a xmlns="u"><c xmlns=""><b/></c></a>                     | <b></b>
                    //b    | <a><b/>~<b></a>                                           | <b></b> !2
            //b    | <a><b>1</b></a>~<a><c></a>~<a><b>3</b></a>~<!--end-->     | <b>1</b> !2 <b>3</b>
            *.b    | {"x":{"b":{"n":1}},"y":[{"b":{}}],"z":1}                  | {"n":1} {}
                    """)
    void makesAMessageOfEachItem(String path, String source, String expected) {
        byte[] bytes = source.replace('~', '\n').getBytes(UTF_8);
        assertThat(summary(MessageSplitter.each(new ItemPath(path), new Trickle(bytes), SMALL)))
                .isEqualTo(expected);
    }

    @Test
    void limitsBindEachItemAndNotTheDocument() {
        String large = "x".repeat(100_000);
        String json = "{\"a\":[" + ("{\"k\":1}," + " ".repeat(500)).repeat(3_000) + "\n{\"k\":\"" + large
                + "\"},{}]}\n{\"a\":{\"z\":1}}";
        assertThat(summary(MessageSplitter.each(new ItemPath("a"), stream(json), SMALL)))
                .isEqualTo("{\"k\":1} ".repeat(3_000) + "!2 {} {\"z\":1}");
        String xml = "<!DOCTYPE a [<!ENTITY e '0123456789'>]><a>" + "<b>&e;</b><c>&e;</c>".repeat(12_000) + "\n<b>"
                + "<c/>".repeat(100) + "</b><b/></a>";
        assertThat(summary(MessageSplitter.each(new ItemPath("/a/b"), stream(xml), SMALL)))
                .isEqualTo("<b>0123456789</b> ".repeat(12_000) + "!2 <b></b>");
    }

    @Test
    void entitiesBetweenItemsAreBoundedToo() {
        String xml = "<!DOCTYPE a [<!ENTITY e '<c/>'><!ENTITY f '" + "&e;".repeat(500) + "'><!ENTITY g '"
                + "&f;".repeat(500) + "'>]><a>&g;</a>";
        assertThatThrownBy(MessageSplitter.each(new ItemPath("//b"), stream(xml), SMALL)::next)
                .hasMessageContaining("entity expansion limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "//a[1]", "/p:a", "a..b", ".a", "a[0]", "a/b"})
    void refusesOtherPaths(String path) {
        assertThatThrownBy(() -> new ItemPath(path)).hasMessageContaining("expected plain names");
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static InputStream thenSilence(String text) {
        return new SequenceInputStream(stream(text), new InputStream() {
            @Override
            public int read() {
                throw new AssertionError("a pipe would block here");
            }
        });
    }

    private static String summary(MessageSplitter splitter) {
        MessageReader reader = new MessageReader(SMALL);
        List<String> results = new ArrayList<>();
        while (true) {
            Piece piece = null;
            try {
                piece = splitter.next();
                if (piece == null) {
                    return String.join(" ", results);
                }
                reader.read(piece.payload(Map.of(), Set.of()), new Transcript());
                results.add(piece.text().replace('\n', '~'));
            } catch (MalformedInput refusal) {
                results.add("!" + (piece == null ? refusal : piece.placeInSource(refusal)).line());
            }
        }
    }
}
