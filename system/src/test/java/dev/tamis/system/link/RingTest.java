package dev.tamis.system.link;

import static dev.tamis.system.link.Node.eventually;
import static dev.tamis.system.link.Node.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.log.Retention;
import dev.tamis.testing.Line;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What must not go round for ever: interest, messages and gaps. */
class RingTest extends Overlay {
    @Test
    void interestThatNobodyHoldsDiesOutAndNothingIsEchoed() throws IOException {
        List<Node> ring = List.of(node("a"), node("b"), node("c"));
        ring.forEach(node -> node.review = Duration.ofMillis(300));
        Node a = ring.get(0).start();
        Node b = ring.get(1).start();
        Node c = ring.get(2).start();
        b.linkTo(a);
        c.linkTo(b);
        a.linkTo(c);
        a.linkTo(b);
        a.subscribe("ann", "s", "kind = 'fleeting'");
        b.subscribe("bob", "s", "kind = 'lasting'");
        a.subscribe("ann", "t", "kind = 'lasting'");
        eventually("it has gone round", () -> b.summaryOf(c).contains("fleeting"));
        settle(a, b, c);

        a.publish("{\"kind\":\"lasting\"}");
        b.awaitInbox("bob", "{\"kind\":\"lasting\"}");
        b.publish("{\"kind\":\"fleeting\"}");
        a.awaitInbox("ann", "{\"kind\":\"lasting\"}", "{\"kind\":\"fleeting\"}");
        eventually(
                "both ways have brought it",
                () -> a.link(b).getLong("received") + a.link(c).getLong("received") >= 2);
        assertThat(a.link(b).getLong("received")).isEqualTo(1);
        assertThat(a.link(c).getLong("received")).isEqualTo(1);

        a.client().subscriber("ann").unsubscribe("s");
        eventually(
                "it has died out",
                () -> !(a.summaryOf(b) + b.summaryOf(c) + c.summaryOf(a) + b.summaryOf(a)).contains("fleeting"));
        assertThat(a.summaryOf(b)).contains("lasting");
    }

    @Test
    void aGapIsPassedOnOnce() throws IOException {
        Node source = node("source");
        source.retention = new Retention(Duration.ofDays(1), 20_000);
        Node a = node("a").start();
        Node b = node("b").start();
        Line line = a.linkTo(source.start());
        b.linkTo(a);
        a.linkTo(b);
        b.subscribe("bob", "s", "EXISTS n");
        a.subscribe("ann", "s", "EXISTS n");
        settle(a, b);
        source.publish("{\"n\":1}");
        b.awaitInbox("bob", "{\"n\":1}");

        line.cut();
        source.publish("{\"n\":\"" + "x".repeat(30_000) + "\"}");
        eventually("retention has taken it", () -> source.inbox("a").equals(List.of("gap")));
        source.publish("{\"n\":3}");
        line.mend();

        b.awaitInbox("bob", "{\"n\":1}", "gap", "{\"n\":3}");
        b.publish("{\"n\":4}");
        a.awaitInbox("ann", "{\"n\":1}", "gap", "{\"n\":3}", "{\"n\":4}");
        b.subscribe("newcomer", "s", "EXISTS n");
        assertThat(b.inbox("newcomer")).isEmpty();
    }
}
