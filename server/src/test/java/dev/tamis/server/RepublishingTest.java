package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.testing.Children;
import org.junit.jupiter.api.Test;

/** Deliveries to the broker's own topics. */
class RepublishingTest extends ServedTest {
    @Test
    void twoDeliveriesThatFeedEachOtherComeToAnEnd() {
        deliver("a", "`topic`:`A`");
        deliver("b", "`topic`:`B`,`template`:{`from`:`{{subscriber}}`},`batch`:5");

        served.publish("{`n`:1}", "Tamis-Header-Tenant", "7");
        await("a", "/attempts", "cut from a loop");
        Children.await(
                () -> messages().size() >= 5 && isIdle("a") && isIdle("b"),
                () -> messages().toString());

        assertThat(messages().findValuesAsText("tamis-via"))
                .containsOnly("topic:A", "topic:B", "topic:A topic:B", "topic:B topic:A");
        assertThat(messages())
                .hasSize(5)
                .allMatch(message -> message.at("/headers/tenant").asText().equals("7"));
        assertThat(messages().toString()).contains("{\"from\":\"b\"}", "\"subscriber\":\"a\"");
    }

    @Test
    void theBodyAloneIsTheMessageItselfAndMeetsTheSchema() {
        served.call(
                        "POST /v1/schema",
                        "<schema><attribute name='n' domain='numeric'/><topic name='T'><mandatory attribute='n'/></topic></schema>")
                .is(200);
        served.call("PUT /v1/subscribers/reader/subscriptions/t", "{`filter`:`n > 0`,`topics`:[`T`]}")
                .is(201);
        deliver("a", "`topic`:`T`,`template`:`{{ body }}`,`maxAttempts`:1");

        served.publish("{`other`:1}");
        served.publish("<?xml version='1.0' encoding='US-ASCII'?><r><n>1</n></r>");
        served.publish("{`n`:2.50}");

        await("a", "/failed", "\"other\":1");
        Children.await(
                () -> served.inbox("reader", "").size() == 2, () -> messages().toString());
        assertThat(served.call("GET /v1/subscribers/reader/notifications").body())
                .contains("\"body\":\"<r><n>1</n></r>\"", "\"body\":{\"n\":2.50}");
    }

    @Test
    void aLongChainIsSetAside() {
        deliver("a", "`topic`:`F`,`maxAttempts`:1");

        served.publish("{}", "Tamis-Header-Tamis-Via", "topic:A topic:B topic:C topic:D topic:E");

        await("a", "/failed", "5 topics");
        assertThat(messages()).hasSize(1);
    }

    private void deliver(String subscriber, String settings) {
        String put = "PUT /v1/subscribers/" + subscriber;
        served.call(put).is(201);
        served.call(put + "/deliveries/d", "{" + settings + "}").is(201);
        served.call(put + "/subscriptions/s", "{`filter`:`TRUE`,`delivery`:`d`}")
                .is(201);
    }

    private boolean isIdle(String subscriber) {
        return get(subscriber, "").json().get("backlog").asInt() == 0;
    }

    private void await(String subscriber, String list, String text) {
        Children.await(
                () -> get(subscriber, list).body().contains(text),
                () -> get(subscriber, list).body());
    }

    private Served.Answer get(String subscriber, String list) {
        return served.call("GET /v1/subscribers/" + subscriber + "/deliveries/d" + list)
                .is(200);
    }

    private JsonNode messages() {
        return served.call("GET /v1/messages").json().get("messages");
    }
}
