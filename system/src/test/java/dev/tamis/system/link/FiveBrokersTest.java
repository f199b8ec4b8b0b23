package dev.tamis.system.link;

import static dev.tamis.system.link.Node.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.store.Dialect;
import dev.tamis.client.Notification;
import dev.tamis.client.Publication;
import dev.tamis.client.Subscriber;
import dev.tamis.client.Subscription;
import dev.tamis.testing.Line;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Five brokers deliver what a sixth does that has all their subscriptions and messages. Messages flow along the arrows,
 * so there is a two-way link, a diamond and a ring. {@code d}, through which most must pass, is a process that gets
 * killed, and {@code c} is on PostgreSQL.
 *
 * <pre>
 * a &lt;-&gt; b -&gt; d -&gt; e -&gt; a        a -&gt; c -&gt; d
 * </pre>
 */
class FiveBrokersTest extends Overlay {
    private static final int ROUNDS = 24;
    private static final int SYMBOLS = 40;

    private final SplittableRandom random = new SplittableRandom(10);
    private int published;

    @Test
    void deliverWhatOneWouldThroughCutLinesAndAKill() throws IOException {
        Node d = node("d").spawn();
        Node c = node("c");
        c.database = Dialect.postgresql(Postgres.shared().newSchema());
        Node a = node("a").start();
        Node b = node("b").start();
        Node e = node("e").start();
        Node one = node("one").start();
        List<Node> five = List.of(a, b, c.start(), d, e);
        List<Line> lines = List.of(b.linkTo(a), a.linkTo(b), c.linkTo(a), d.linkTo(b), d.linkTo(c), a.linkTo(e));
        e.linkTo(d);
        five.forEach(node -> subscribe(node, one));
        Node.settle(a, b, c, d, e);

        for (int round = 0; round < ROUNDS; round++) {
            Line line = lines.get(random.nextInt(lines.size()));
            switch (round % 3) {
                case 0 -> line.cut();
                case 1 -> line.loseNextAnswer();
                default -> lines.forEach(Line::mend);
            }
            boolean dead = round > 8 && round <= 14;
            five.stream().filter(node -> node != d || !dead).forEach(node -> publish(node, one));
            if (round == 8) {
                eventually("d is at work", () -> d.link(b).getLong("received") > 0);
                publish(b, one);
                d.stop();
            } else if (round == 14) {
                d.spawn();
            }
        }

        for (Node node : five) {
            List<String> expected = delivered(one, node);
            assertThat(expected).hasSizeGreaterThan(100);
            eventually(node.name + " has it all", () -> delivered(node, node).size() >= expected.size());
        }
        five.forEach(node -> assertThat(delivered(node, node)).as(node.name).isEqualTo(delivered(one, node)));
        eventually(
                "the diamond has brought second copies",
                () -> d.link(b).getLong("duplicates") + d.link(c).getLong("duplicates") > 0);
        assertThat(e.link(d).getLong("received")).isLessThan(published * 3L / 4);
    }

    private void subscribe(Node node, Node one) {
        List<Subscription> subscriptions = List.of(
                Subscription.filter("symbol = '" + symbol() + "' AND price > 50"),
                Subscription.filter("symbol IN ('" + symbol() + "', '" + symbol() + "') AND NOT price < 30"),
                Subscription.filter("symbol = '" + symbol() + "' AND NOT price > $limit"),
                Subscription.filter("symbol = '" + symbol() + "' AND at < now()")
                        .withSelect("n"),
                Subscription.filter("price < 3").withTopics("trades"),
                Subscription.xpath("/story[about = '" + symbol() + "' or not(@n mod 7)]/title"),
                Subscription.xquery("/story[about = '" + symbol() + "']/title"));
        for (Node broker : List.of(node, one)) {
            Subscriber subscriber = broker.client().subscriber("at-" + node.name);
            IntStream.range(0, subscriptions.size()).forEach(i -> subscriber.subscribe("s" + i, subscriptions.get(i)));
            subscriber.updateContext(Map.of("limit", 60));
        }
    }

    private void publish(Node node, Node one) {
        String trades = IntStream.range(0, 20)
                .mapToObj(any -> "{\"n\":%d,\"symbol\":\"%s\",\"price\":%d.50,\"at\":\"2020-01-01T00:00\"}"
                        .formatted(published++, symbol(), random.nextInt(100)))
                .collect(Collectors.joining("\n"));
        String story =
                "<story n='%1$d'><about>%2$s</about><title>é %1$d</title></story>".formatted(published++, symbol());
        for (Node broker : List.of(node, one)) {
            broker.client().publish(Publication.of(trades).withTopics("trades").withHeader("from", node.name));
            broker.publish(story);
        }
    }

    private String symbol() {
        return "S" + random.nextInt(SYMBOLS);
    }

    /** Returns all that a broker has delivered to another's subscriber, sorted: order holds only for each link. */
    private static List<String> delivered(Node broker, Node home) {
        return broker.events("at-" + home.name).stream()
                .map(event -> event instanceof Notification heard
                        ? List.of(
                                        heard.body(),
                                        new TreeSet<>(heard.subscriptions()),
                                        heard.results(),
                                        heard.topics(),
                                        heard.headers())
                                .toString()
                        : "gap")
                .sorted()
                .toList();
    }
}
