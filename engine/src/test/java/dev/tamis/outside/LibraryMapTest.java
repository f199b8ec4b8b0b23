package dev.tamis.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LibraryMapTest {
    @Test
    void aMapIsTheJsonThatItWasWhenGiven() {
        Map<String, Object> lot = new LinkedHashMap<>();
        lot.put("text", new StringBuilder("\"é😀\n"));
        lot.put("numbers", List.of(0.1, 0.1f, 1e21, Long.MAX_VALUE, new BigDecimal("12.50")));
        lot.put("rest", Arrays.asList(null, true, Set.of(Map.of())));
        Message message = Message.of(Map.of("lot", lot));
        lot.clear();
        Matcher<String> matcher = Matcher.create();
        matcher.put("a", Subscription.filter("lot.numbers = 0.1").withSelect("lot"));

        assertThat(matcher.match(message).results().get("a")).containsExactly("""
                {"lot":{"text":"\\"é😀\\n","numbers":[0.1,0.1,1.0E21,9223372036854775807,12.50],\
                "rest":[null,true,[{}]]}}""");
    }

    @Test
    void whatJsonCannotHoldIsRefusedWithItsPlace() {
        Map<String, Object> cycle = new HashMap<>();
        cycle.put("a", cycle);

        assertRefused(Map.of("a", List.of(1, Double.NaN)), "at '/a/1': NaN is no JSON number");
        assertRefused(Map.of("a", Map.of("b", Instant.EPOCH)), "at '/a/b': JSON has no form for java.time.Instant");
        assertRefused(Map.of("a", Map.of(7, 1)), "at '/a': the key 7 is no string");
        assertRefused(cycle, "a value holds itself, or nests deeper than the limit of 1000 levels");
    }

    private static void assertRefused(Map<String, ?> members, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Message.of(members))
                .withMessage(message);
    }
}
