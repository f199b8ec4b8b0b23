package dev.tamis.broker.cloudevents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LargeEventTest {
    private static final String ATTRIBUTES = "`specversion`:`1.0`,`id`:`é`,`source`:`s`,`type`:`t`";

    @Test
    void givesWhatAnEventInStringsGives() {
        for (String data : List.of(
                "`data`:{`é`: [1, `},`]}", "`data` : `a, `", "`data`:1.50", "`data`:null", "`data_base64`:`AAEC`")) {
            for (String form : List.of("{%s,%s}", " { %2$s ,\n %1$s }", "{%s, %s\n}\n")) {
                String event = form.formatted(ATTRIBUTES, data).replace('`', '"');
                byte[] sent = LargeEvent.parse(event.getBytes(UTF_8))
                        .orElseThrow()
                        .structured("x", Map.of("a", "b"))
                        .body();
                assertThat(members(CloudEvent.parse(new String(sent, UTF_8))))
                        .hasSameElementsAs(
                                members(CloudEvent.parse(event.strip()).withExtensions("x", Map.of("a", "b"))));
            }
        }
        assertThat(LargeEvent.parse("{\"data\":1}".getBytes(UTF_8))).isEmpty();
    }

    private static List<String> members(CloudEvent event) {
        return event.members().values().stream().map(member -> member.json()).toList();
    }
}
