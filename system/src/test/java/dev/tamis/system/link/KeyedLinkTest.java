package dev.tamis.system.link;

import static dev.tamis.system.link.Node.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.client.Notification;
import dev.tamis.client.Publication;
import dev.tamis.client.Subscription;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A chain of three brokers, whose last notifies of keyed messages as the first would. */
class KeyedLinkTest extends Overlay {
    @Test
    void whatEnteringLeavingAndPreviousNeedCrossesAndNothingElse() throws IOException {
        Node hq = node("hq").start();
        Node region = node("region").start();
        Node branch = node("branch").start();
        region.linkTo(hq);
        branch.linkTo(region);
        // These two never cross as messages of their own.
        publish(hq, "a", 70);
        publish(hq, "b", 30);
        for (Node node : List.of(hq, branch)) {
            node.client()
                    .subscriber("hot")
                    .subscribe("s", Subscription.filter("temp > 55").onEnter());
            node.client()
                    .subscriber("cool")
                    .subscribe("s", Subscription.filter("temp > 55").onLeave());
            node.client()
                    .subscriber("turn")
                    .subscribe(
                            "s",
                            Subscription.filter("room = 'b' AND temp < previous(temp)")
                                    .onEnter());
        }
        settle(region, branch);

        publish(hq, "a", 71, 40, 41, 42, 60, 20);
        publish(hq, "b", 29, 28, 31, 27);
        publish(branch, "c", 90);
        publish(hq, "c", 1, 2, 80);

        branch.awaitInbox("cool", reading("a", 40), reading("a", 20));
        branch.awaitInbox("turn", reading("b", 29), reading("b", 27));
        Node.eventually("all has come", () -> branch.inbox("hot").size() == 3);
        assertThat(branch.inbox("hot")).containsExactlyInAnyOrder(reading("a", 60), reading("c", 90), reading("c", 80));
        assertThat(branch.inbox("cool")).isEqualTo(hq.inbox("cool"));
        assertThat(branch.inbox("turn")).isEqualTo(hq.inbox("turn"));
        assertThat(((Notification) branch.events("cool").get(0)).key()).hasValue("a");
        assertThat(branch.json("GET /v1/messages", "").encode()).doesNotContain(":41", ":42", "\"temp\":2}");

        branch.client()
                .subscriber("late")
                .subscribe("s", Subscription.filter("temp > 55").withReplaySince(Instant.EPOCH));
        assertThat(branch.inbox("late")).containsExactlyInAnyOrder(reading("c", 90), reading("c", 80));
        assertThat(branch.json("POST /v1/preview", "{\"filter\":\"temp = 71 AND previous(temp) = 70\"}")
                        .getJsonObject("previous")
                        .encode())
                .contains(reading("a", 70));
    }

    @Test
    void aPreviousMessageOutsideTheLinksScopeStaysUpstream() throws IOException {
        Node hq = node("hq").start();
        Node branch = node("branch").start();
        branch.linkTo(hq);
        hq.json("PUT /v1/subscribers/branch", "{\"scope\":\"temp < 100\"}");
        branch.subscribe("ann", "s", "NOT EXISTS previous(temp)");
        settle(branch);

        publish(hq, "a", 1, 2, 500, 3);

        branch.awaitInbox("ann", reading("a", 1), reading("a", 3));
    }

    private static void publish(Node node, String room, int... temps) {
        node.client()
                .publish(Publication.of(IntStream.of(temps)
                                .mapToObj(temp -> reading(room, temp))
                                .collect(Collectors.joining("\n")))
                        .withKeyBy("room"));
    }

    private static String reading(String room, int temp) {
        return "{\"room\":\"%s\",\"temp\":%d}".formatted(room, temp);
    }
}
