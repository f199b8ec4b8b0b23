package dev.tamis.server;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static dev.tamis.broker.log.Reservation.uncounted;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.Caller;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.overview.Overview;
import dev.tamis.broker.overview.Overview.Costs;
import dev.tamis.broker.registry.Found;
import dev.tamis.broker.registry.Search;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The broker's answers to the console's questions. */
class OverviewTest extends ServedTest {
    private static final Search ALL = new Search("", null, 10);

    @Test
    void findsSubscriptionsByAnyPartOfTheirText() {
        served.subscribe("ann", "a", "title LIKE '100%'");
        served.subscribe("ann", "b", "title = '1000'");
        served.subscribe("bob", "c", "Title = \\`x_y\\`");
        served.subscribe("bob", "d", "title = 'xzy!'");
        served.subscribe("bob", "gone", "title = '100%'");
        served.call("DELETE /v1/subscribers/bob/subscriptions/gone").is(204);

        assertThat(search(null, "TITLE")).containsExactly("a", "b", "c", "d");
        assertThat(search(null, "100%")).containsExactly("a");
        assertThat(search(null, "x_y")).containsExactly("c");
        assertThat(search(null, "= \"x")).containsExactly("c");
        assertThat(search(null, "y!")).containsExactly("d");
        assertThat(search("ann", "")).containsExactly("a", "b");
        assertThat(search("bob", "100")).isEmpty();
    }

    @Test
    void aSearchGoesOnFromOneStretchToTheNext() throws Exception {
        String lines = IntStream.range(0, 20_010)
                .mapToObj(i -> "{`subscriber`:`s`,`id`:`%05d`,`filter`:`%s`}"
                        .formatted(i, i == 19_999 || i == 20_000 ? "needle" : "hay"))
                .collect(Collectors.joining("\n"));
        served.call("POST /v1/subscriptions", lines).is(200);

        assertThat(search(null, "needle")).containsExactly("19999", "20000");
        Found first = overview()
                .subscriptions(ADMINISTRATOR, "s", new Search("absent", null, 10))
                .get();
        assertThat(first.items()).isEmpty();
        assertThat(first.next()).isNotNull();
    }

    @Test
    void pagesThroughNames() {
        List.of("cy", "Anna", "bob", "ann", "joanne").forEach(name -> served.call("PUT /v1/subscribers/" + name));
        Found first =
                overview().subscribers(ADMINISTRATOR, new Search("AN", null, 2)).join();
        assertThat(first.items()).containsExactly("Anna", "ann");
        assertThat(overview().subscribers(ADMINISTRATOR, new Search("AN", first.next(), 2)))
                .succeedsWithin(Duration.ofSeconds(30))
                .isEqualTo(new Found(List.of("joanne"), null));
    }

    @Test
    void listsMessagesNewestFirst() {
        served.subscribe("ann", "a", "n = 2");
        served.publish("[{`n`:1},{`n`:2},{`n`:3},{`n`:4}]").is(201);
        assertThat(overview()
                        .newest(ADMINISTRATOR, Long.MAX_VALUE, 2, false, uncounted())
                        .join())
                .extracting(StoredMessage::id)
                .containsExactly(4L, 3L);
        assertThat(overview().newest(ADMINISTRATOR, 4, 9, true, uncounted()).join())
                .extracting(StoredMessage::id)
                .containsExactly(3L, 1L);
    }

    @Test
    void chargesTimeToWhatTheIndexCannotDecideAndDeliversNothing() {
        served.subscribe("ann", "often", "n > 0");
        served.subscribe("ann", "never", "n > 100");
        served.subscribe("ann", "checked", "n * n = 4");
        served.publish("[{`n`:1},{`n`:2},{`n`:3}]").is(201);

        Costs costs = overview().costs(ADMINISTRATOR, 10).join();
        assertThat(costs.costliest()).noneMatch(cost -> cost.subscription().contains("never"));
        assertThat(costs.costliest())
                .filteredOn(cost -> cost.subscription().contains("checked"))
                .singleElement()
                .satisfies(cost -> assertThat(cost.checking()).isPositive());
        assertThat(costs.costliest())
                .filteredOn(cost -> cost.subscription().contains("often"))
                .singleElement()
                .satisfies(cost -> assertThat(cost.matches()).isEqualTo(costs.messages()));
        assertThat(served.inbox("ann", "")).hasSize(3);
    }

    @Test
    void aSubscriberSeesOnlyItsOwn() {
        served.subscribe("bob", "secret", "a = 1");
        String token = served.call("PUT /v1/subscribers/ann").text("token");
        served.subscribe("cy", "secret", "a = 1");
        Caller ann = served.broker().authenticate(token).join();

        assertThat(overview()
                        .subscriptions(ann, "ann", new Search("", "0/", 10))
                        .join())
                .isEqualTo(new Found(List.of(), null));
        List<CompletableFuture<?>> refused = List.of(
                overview().subscriptions(ann, "bob", ALL),
                overview().subscriptions(ann, null, ALL),
                overview().subscribers(ann, ALL),
                overview().publishers(ann, ALL),
                overview().newest(ann, 9, 9, false, uncounted()),
                overview().pulse(ann),
                overview().troubles(ann, 9),
                overview().costs(ann, 9));
        assertThat(refused)
                .allSatisfy(answer -> assertThat(answer)
                        .failsWithin(Duration.ofSeconds(30))
                        .withThrowableThat()
                        .withMessageContaining(" only "));
    }

    private Overview overview() {
        return served.broker().overview();
    }

    /** Reads every page, one item at a time. */
    private List<String> search(String subscriber, String text) {
        List<JsonNode> all = new ArrayList<>();
        String after = null;
        do {
            Found page = overview()
                    .subscriptions(ADMINISTRATOR, subscriber, new Search(text, after, 1))
                    .join();
            page.items().forEach(line -> all.add(Served.parse(line)));
            after = page.next();
        } while (after != null);
        return all.stream().map(found -> found.get("id").asText()).toList();
    }
}
