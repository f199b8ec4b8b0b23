package dev.tamis.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageReaderTest {
    @Test
    void givesJsonAsItWasWritten() {
        assertThat(Transcript.of("{\"a\":[1.50,-0,1E+3,true,null],\"a\":\"\\u00e9\\n\",\"skip\":{\"b\":[2]},\"c\":{}}"))
                .isEqualTo("{a:[1.50 -0 1E+3 true null ]a:'é\n' skip:c:{}}");
    }

    @Test
    void givesXmlWithNamespacesAndRunsOfText() {
        assertThat(Transcript.of("<!--x--><a xmlns='u' xmlns:p='v' p:k='1' skip='2'>x&amp;<![CDATA[<]]><!--c-->y<?p?>"
                        + "<skip k='1'>z</skip></a> <?p?>"))
                .isEqualTo("<{u}a>@{v}k=1;@skipx&<|y|<{u}skip></></>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsUnicodeWithOrWithoutAMark(String name) {
        Map<String, String> transcripts = Map.of(
                "{\"t\":\"é😀\"}", "{t:'é😀' }", "<?xml version='1.0' encoding='UTF-16'?><t>é😀</t>", "<t>é😀</>");
        for (String lead : List.of("", "\uFEFF", "\r\n ", "\uFEFF\n")) {
            transcripts.forEach((message, expected) -> {
                byte[] bytes = (lead + message).getBytes(Charset.forName(name));
                assertThat(Transcript.of(bytes)).isEqualTo(expected);
                Transcript streamed = new Transcript();
                ByteWindow input = new ByteWindow(new Trickle(bytes));
                new MessageReader(ReadLimits.DEFAULT)
                        .read(input, Opening.of(input, null, ReadLimits.DEFAULT.messageBytes()), streamed);
                assertThat(streamed).hasToString(expected);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1,é", "windows-1252,€", "Shift_JIS,潮", "ISO-2022-JP,潮", "KOI8-R,ж", "IBM500,é"})
    void readsTheDeclaredEncoding(String name, String text) {
        String message = "<?xml version='1.0' encoding='" + name + "'?><t>" + text + "</t>";
        assertThat(Transcript.of(message.getBytes(Charset.forName(name)))).isEqualTo("<t>" + text + "</>");
    }

    @Test
    void aMarkOutranksTheGivenCharsetAndThatTheDeclaration() {
        String xml = "<?xml version='1.0' encoding='KOI8-R'?><t>é</t>";
        assertThat(asLatin1(xml.getBytes(ISO_8859_1))).isEqualTo("<t>é</>");
        assertThat(asLatin1(("\uFEFF" + xml).getBytes(UTF_8))).isEqualTo("<t>é</>");
        assertThat(asLatin1("{\"t\":\"é\"}".getBytes(ISO_8859_1))).isEqualTo("{t:'é' }");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    ``                                          | 1:1  | empty
                    [{}]                                        | 1:1  | found an array
                    ~ hello                                     | 2:2  | found 'h'
                    {"é":1} {}                                  | 1:9  | more follows
                    {"a":1}x                                    | 1:   | invalid JSON
                    ~{"skip":[1,~2,]}                           | 3:3  | invalid JSON
                    {"skip":"\\q"}                              | 1:   | escape
                    {"a":NaN}                                   | 1:   | NaN
                    {"a":[1                                     | 1:8  | ends before
                    ~~  <?xml version="1.0"?><a></b>            | 3:   | </a>
                    <a/><b/>                                    | 1:   | multiple roots
                    <skip>]]></skip>                            | 1:   | ]]>
                    <a>~&notit;</a>                             | 2:   | notit
                    <p:a/>                                      | 1:   | prefix
                    <?xml version="1.0" encoding="nope"?><a/>   | 1:31 | unknown encoding 'nope'
                    <?xml version="7"?><a/>                     | 1:   | invalid XML
                    """)
    void refusesWithPlaceAndCause(String message, String place, String cause) {
        MalformedInput refusal = refusal(message.replace('~', '\n').getBytes(UTF_8));
        assertThat(refusal).hasMessageStartingWith(place).hasMessageContaining(cause);
        assertThat(refusal.reason()).doesNotContain("\n", "Source", "Feature", "row,col");
        assertThat(refusal.overLimit()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u00E9", "\u00C0\u00AF", "\u00ED\u00A0\u0080", "\u00F4\u0090\u0080\u0080"})
    void refusesInvalidUtf8EvenWhereNobodyLooks(String bytes) {
        for (String message : List.of(
                "\n{\"skip\":\"%s\"}",
                "\n<skip>abc%s</skip>", "\n<a skip='%s'/>", "\n<a/><!-- %s-->", "\n<a/>     %s")) {
            assertThat(refusal(message.formatted(bytes).getBytes(ISO_8859_1)))
                    .hasMessageStartingWith("2:10: invalid UTF-8");
        }
    }

    @Test
    void checksUtf8AsTheJdkDoes() {
        Random random = new Random(1);
        int[] edges = {0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5};
        for (int round = 0; round < 50_000; round++) {
            byte[] bytes = "a".repeat(1 + random.nextInt(20)).getBytes(UTF_8);
            for (int i = random.nextInt(bytes.length), n = 0; i < bytes.length && n < 4; i++, n++) {
                bytes[i] = (byte) edges[random.nextInt(edges.length)];
            }
            ByteBuffer in = ByteBuffer.wrap(bytes);
            boolean invalid = UTF_8.newDecoder()
                    .decode(in, java.nio.CharBuffer.allocate(32), true)
                    .isError();
            assertThat(Utf8.firstInvalid(bytes, 0)).isEqualTo(invalid ? in.position() : -1);
        }
    }

    @Test
    void namesEachLimitWithItsValue() {
        ReadLimits limits = new ReadLimits(40, 3, 10, 5);
        for (String message : List.of("{\"skip\":[[12345]]}", "<a><a><a/></a></a>")) {
            assertThat(Transcript.of(Payload.of(message.getBytes(UTF_8)), limits))
                    .isNotEmpty();
        }
        Map.of(
                        "{\"a\":\"" + "x".repeat(40) + "\"}",
                        "size limit of 40 bytes",
                        "{\"a\":[[[]]]}",
                        "depth limit of 3",
                        "{\"skip\":[[[]]]}",
                        "depth limit of 3",
                        "<a><a><a><a/></a></a></a>",
                        "depth limit of 3",
                        "{\"a\":-1.234}",
                        "number length limit of 5",
                        "{\"skip\":123456}",
                        "number length limit of 5")
                .forEach((message, cause) -> {
                    MalformedInput refusal = catchThrowableOfType(
                            MalformedInput.class, () -> Transcript.of(Payload.of(message.getBytes(UTF_8)), limits));
                    assertThat(refusal).hasMessageContaining(cause).matches(MalformedInput::overLimit);
                });
        String attributes = IntStream.rangeClosed(0, XmlInput.MAX_ATTRIBUTES)
                .mapToObj(i -> " a" + i + "=''")
                .collect(Collectors.joining());
        assertThat(refusal(("<a" + attributes + "/>").getBytes(UTF_8))).hasMessageContaining("10000 attributes");
    }

    @Test
    void staysRightAfterRefusalsAndMoreNamesThanItRemembers() {
        MessageReader reader = new MessageReader(ReadLimits.DEFAULT);
        Transcript transcript = new Transcript();
        for (int i = 0; i < 10_000; i++) {
            String name = "n" + i + (i % 100 == 0 ? "x".repeat(200) : "");
            reader.read(
                    Payload.of("<%s:a xmlns:%<s='u'><%<s></%<s></%<s:a>"
                            .formatted(name)
                            .getBytes(UTF_8)),
                    transcript);
            assertThat(transcript).hasToString("<{u}a><" + name + "></></>");
            if (i % 500 == 0) {
                assertThat(catchThrowableOfType(
                                MalformedInput.class,
                                () -> reader.read(Payload.of("<a><b".getBytes(UTF_8)), transcript)))
                        .isNotNull();
            }
        }
    }

    @Test
    void theTableOfNamesStopsGrowing() {
        NameTable names = new NameTable();
        for (int i = 0; i < 20_000; i++) {
            char[] name = ("n" + i).toCharArray();
            assertThat(names.findSymbol(name, 0, name.length, i)).isSameAs(("n" + i).intern());
        }
        assertThat(names.size()).isLessThan(10_000);
    }

    private static String asLatin1(byte[] bytes) {
        return Transcript.of(new Payload(bytes, ISO_8859_1, Map.of(), Set.of()), ReadLimits.DEFAULT);
    }

    private static MalformedInput refusal(byte[] message) {
        return catchThrowableOfType(MalformedInput.class, () -> Transcript.of(message));
    }
}
