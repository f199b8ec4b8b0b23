package dev.tamis.broker.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.StoredMessage;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest {
    record Inner(Integer n) {}

    record Body(
            Patch<String> text,
            boolean flag,
            Patch<Inner> inner,
            List<String> names,
            Map<String, String> labels,
            Map<DayOfWeek, Integer> days,
            Verbatim any) {}

    @Test
    void tellsAKeyThatIsLeftOutFromOneThatIsNull() {
        assertThat(read("").text().applyTo("stored")).isEqualTo("stored");
        assertThat(read("{`text`:null}").text().applyTo("stored")).isNull();
        assertThat(read("{`text`:``}").text().applyTo("stored")).isEmpty();
        assertThat(read("{`inner`:{`n`:-5}}").inner().value()).isEqualTo(new Inner(-5));
        assertThat(read("{`days`:{`monday`:null}}").days()).containsEntry(DayOfWeek.MONDAY, null);
    }

    @Test
    void keepsAValueAsItWasWritten() {
        String value = "{ \"a\":1.50, \"a\":[1e400,\"" + "é".repeat(50_000) + "\"] }";
        assertThat(read("{`text`:`" + "x".repeat(50_000) + "`, `any`: " + value + " }")
                        .any()
                        .text())
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [] | 1: expected a JSON object
            null | 1: expected a JSON object
            {} {} | 4: expected nothing after the object
            {`flag`:true | 13: invalid JSON: it ends before the object is closed
            {`text`:1} | 9: 'text' must be a string
            {`flag`:`true`} | 9: 'flag' must be true or false
            {`flag`:null,`flag`:true} | 14: the key 'flag' is given twice
            {`inner`:[]} | 10: 'inner' must be an object
            {`inner`:{`n`:1.0}} | 15: 'inner.n' must be a whole number of at most 9 digits
            {`inner`:{`n`:1000000000}} | 15: 'inner.n' must be a whole number of at most 9 digits
            {`inner`:{`m`:1,`n`:1}} | 11: unknown key 'inner.m'; the keys are inner.n
            {`names`:`a`} | 10: 'names' must be an array of names
            {`names`:[`a`,null]} | 15: 'names' must be an array of names
            {`labels`:{`a`:`b`,`a`:`c`}} | 24: 'labels' must be an object that gives each name one string
            {`days`:{`MONDAY`:1}} | 10: unknown key 'days.MONDAY'; the keys are days.monday, days.tuesday
            """)
    void refusesWithThePlaceAndTheCause(String json, String detail) {
        assertThatThrownBy(() -> read(json))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("line 1, column " + detail);
    }

    @Test
    void doesNotCopyALargeMessageInARecord() {
        record Page(DayOfWeek day, List<StoredMessage> messages, Instant at) {}
        String body = "{\"n\":1.50,\"a\":\"" + "x".repeat(1 << 20) + "\"}";
        StoredMessage message = new StoredMessage(7, Instant.EPOCH, Format.JSON, Payload.of(body.getBytes(UTF_8)));
        Rendering page = Rendering.of(Binding.of(new Page(DayOfWeek.MONDAY, List.of(message), Instant.EPOCH)));
        assertThat(page.written()).isLessThan(1_000);
        assertThat(new String(page.whole(), UTF_8))
                .startsWith("{\"day\":\"monday\",\"messages\":[{\"id\":\"7\",")
                .endsWith(body + "}],\"at\":\"1970-01-01T00:00:00.000Z\"}");
    }

    private static Body read(String json) {
        return Requests.read(json.replace('`', '"').getBytes(UTF_8), Body.class);
    }
}
