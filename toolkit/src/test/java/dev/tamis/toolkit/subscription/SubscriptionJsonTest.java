package dev.tamis.toolkit.subscription;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubscriptionJsonTest {
    @Test
    void readsBackWhatItWrites() {
        Definition definition = new Definition(
                Language.XPATH, "//p:a[. = \"é\n\"]", Map.of("p", "u", "", "##any"), true, Set.of("b", "a"));
        SubscriptionEntry entry = new SubscriptionEntry("ann", "😀".repeat(200), definition, Delivery.EMAIL);
        String json = SubscriptionJson.write(entry);
        assertThat(json).doesNotContain("\n").contains("\"topics\":[\"a\",\"b\"]");
        assertThat(read(json, null, null)).isEqualTo(entry);
    }

    @Test
    void takesNamesFromOutsideOrByDefault() {
        Definition all = Definition.of(Language.FILTER, "TRUE");
        assertThat(read("{\"filter\":\"TRUE\",\"topics\":null}", "ann", "x"))
                .isEqualTo(new SubscriptionEntry("ann", "x", all, Delivery.INBOX));
        assertThat(read("{\"id\":\"x\",\"filter\":\"TRUE\"}", null, "x").subscriber())
                .isEqualTo("default");
        assertThatThrownBy(() -> read("{\"id\":\"y\",\"filter\":\"TRUE\"}", "ann", "x"))
                .hasMessageContaining("'y' in the body, but 'x'");
        assertThatThrownBy(() -> read("{\"filter\":\"TRUE\"}", "ann", "x".repeat(201)))
                .hasMessageContaining("has 201");
        assertThatThrownBy(() -> read("<a/>", "ann", "x")).hasMessageContaining("written in JSON");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    "filter":"a"                                         | 'id' is missing
                    "id":7,"filter":"a"                                  | 'id' must be a string
                    "id":"","filter":"a"                                 | 1 to 200
                    "id":"a\\u0000","filter":"a"                         | U+0000
                    "id":"x"                                             | condition is missing
                    "id":"x","filtr":"a"                                 | unknown key 'filtr'
                    "id":"x","filter":"a","filter":"a"                   | 'filter' is there twice
                    "id":"x","filter":"a","xpath":"a"                    | both 'filter' and 'xpath'
                    "id":"x","xquery":1                                  | 'xquery' must be a string
                    "id":"x","pattern":[]                                | 'pattern' must be an object
                    "id":"x","filter":"a","select":[]                    | 'select' must be an array of one or more paths
                    "id":"x","filter":"a","subscriber":"a/b"             | cannot hold '/'
                    "id":"x","filter":"a","version":"1.0"                | only with 'xpath'
                    "id":"x","xpath":"a","version":"9"                   | 'version' must be
                    "id":"x","xpath":"a","namespaces":{"p":1}            | 'namespaces' must be
                    "id":"x","xpath":"a","namespaces":{"p":"u","p":"v"}  | 'p' is there twice
                    "id":"x","filter":"a","topics":"t"                   | 'topics' must be
                    "id":"x","filter":"a","delivery":"a/b"               | cannot hold
                    """)
    void refusesInPlainWords(String members, String cause) {
        assertThatThrownBy(() -> read("{" + members + "}", null, null))
                .isInstanceOf(InvalidSubscription.class)
                .hasMessageContaining(cause);
    }

    @Test
    void reportsEveryBadOneOfAFileAndGoesOn() {
        String file = """
                {"id":"a","filter":"TRUE"}
                {"id":"b","subscriber":"ann","filter":"TR
                oops
                {"id":"c"}
                  {"id":"d","subscriber":"bob","xpath":"/a"}
                """;
        List<String> seen = new ArrayList<>();
        SubscriptionJson.readAll(new ByteArrayInputStream(file.getBytes(UTF_16)), new SubscriptionJson.Receiver() {
            @Override
            public void accept(SubscriptionEntry entry, long line, long column) {
                seen.add(entry.name() + " at " + line + ":" + column);
            }

            @Override
            public void refuse(InvalidSubscription fault) {
                seen.add("bad " + fault.name() + " at " + fault.line());
            }
        });
        assertThat(seen).containsExactly("a at 1:1", "bad ann/b at 2", "bad null at 3", "bad c at 4", "bob/d at 5:3");
    }

    @Test
    void parametersKeepTheirSpellingInJson() {
        String json =
                "{\"id\":\"a\",\"subscriber\":\"b\",\"filter\":\"x = $n\",\"params\":{\"n\":[1.10,null],\"o\":{\"pattern\":true}}}";
        assertThat(SubscriptionJson.write(SubscriptionJson.reader().apply(json)))
                .isEqualTo(json);
        assertThatThrownBy(() -> SubscriptionJson.reader().apply("{\"id\":\"a\",\"filter\":\"x\",\"params\":\"{}\"}"))
                .hasMessageContaining("'params' must be an object");
    }

    @Test
    void aSubscriptionHoldsAPatternAsAnObjectOrAStringAndGivesBackTheObject() {
        String pattern = "{\"a\":[1.50,\"\\\"[\\n\",{\"exists\":true}],\"a\":{\"pattern\":[null]}}";
        String line = "{\"id\":\"x\",\"subscriber\":\"default\",\"pattern\":" + pattern + ",\"topics\":[\"t\"]}";
        SubscriptionEntry asString =
                SubscriptionJson.reader().apply("{\"id\":\"x\",\"pattern\":\"{\\n \\\"a\\\": [1]}\"}");

        assertThat(SubscriptionJson.reader()
                        .apply(line.replace(",", " ,\n"))
                        .definition()
                        .text())
                .isEqualTo(pattern);
        assertThat(SubscriptionJson.write(SubscriptionJson.reader().apply(line)))
                .isEqualTo(line);
        assertThat(SubscriptionJson.write(asString)).endsWith("\"pattern\":{\"a\":[1]}}");
    }

    private static SubscriptionEntry read(String json, String subscriber, String id) {
        return SubscriptionJson.read(json.getBytes(UTF_8), subscriber, id);
    }
}
