package dev.tamis.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.Explanation;
import dev.tamis.InvalidSubscriptionException;
import dev.tamis.MalformedMessageException;
import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LibraryExplainTest {
    private static final Message LOT = Message.of("{\"price\": 12.50, \"ends\": \"2001-01-02\"}");

    private final Matcher<String> matcher = Matcher.builder()
            .clock(Clock.fixed(Instant.parse("2001-01-01T00:00:00Z"), ZoneOffset.UTC))
            .build();

    @Test
    void aMissComesWithItsCause() {
        Explanation why = matcher.explain(Subscription.filter("prise < 20"), LOT);

        assertThat(why.matches()).isFalse();
        assertThat(why.causes()).singleElement().asString().contains("price");
        assertThat(why.toString()).startsWith("NO MATCH").contains("prise < 20");
        assertThat(matcher.size()).isZero();
    }

    @Test
    void theMatchersClockAndContextsApply() {
        Subscription open = Subscription.filter("ends > now() AND price < $max");
        matcher.updateContext("ada", Map.of("max", 20));

        assertThat(matcher.explain(open.withSubscriber("ada"), LOT).matches()).isTrue();
        assertThat(matcher.explain(open.withSubscriber("bob"), LOT).matches()).isFalse();
    }

    @Test
    void badInputIsRefusedAsElsewhere() {
        assertThatThrownBy(() -> matcher.explain(Subscription.filter("price => 1"), LOT))
                .isInstanceOf(InvalidSubscriptionException.class);
        assertThatThrownBy(() -> matcher.explain(Subscription.xpath("/a"), Message.of("<a>")))
                .isInstanceOf(MalformedMessageException.class);
    }
}
