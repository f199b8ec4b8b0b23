package dev.tamis.broker.local;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.account.Profile;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.store.Dialect;
import dev.tamis.broker.store.Pools;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.testing.Storage;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the registrar's turn while requests queue up, so that each test knows which changes share a group. */
@Timeout(60)
class GroupedChangesTest {
    private static final long MEMORY = 1 << 20;

    @TempDir
    Path folder;

    private Broker broker;
    private Foundation parts;
    private CompletableFuture<Void> gate;
    private final List<CompletableFuture<String>> answers = new ArrayList<>();

    @BeforeEach
    void open() {
        Dialect database = Storage.at(folder.resolve("tamis.db"), Dialect::sqlite, Dialect::postgresql);
        broker = Broker.open(
                new Broker.Options(database, "secret", Settings.DEFAULT),
                new Tenancy(false, Quotas.NONE, null, MEMORY),
                new Deployment() {
                    @Override
                    public Optional<Cluster> join(Foundation opened, NodeMatcher matcher) {
                        parts = opened;
                        return Optional.empty();
                    }
                });
    }

    @AfterEach
    void close() {
        broker.close();
    }

    @Test
    void waitingChangesShareOneCommitAndNoMessageMeetsThemBeforeIt() {
        hold();
        IntStream.range(0, 100).forEach(i -> put(ADMINISTRATOR, "u" + i % 7, "s" + i, "a = 1"));
        assertThat(matches("{\"a\":1}")).isZero();
        long before = parts.database().committer().commits();

        assertThat(release()).hasSize(100).containsOnly("created");
        // Background work may commit too.
        assertThat(parts.database().committer().commits() - before).isBetween(1L, 5L);
        assertThat(matchesNowAndAfterRestart("{\"a\":1}")).isEqualTo(100);
    }

    @Test
    void changesToOneIdApplyInOrder() {
        hold();
        delete("ann", "s");
        assertThat(release()).containsExactly("NOT_FOUND");
        broker.subscribers()
                .put(ADMINISTRATOR, "ann", profile -> profile, UnaryOperator.identity())
                .join();

        hold();
        put(ADMINISTRATOR, "ann", "s", "a = 1");
        put(ADMINISTRATOR, "ann", "s", "a = 2");
        delete("ann", "s");
        delete("ann", "s");
        put(ADMINISTRATOR, "ann", "t", "a = 3");
        put(ADMINISTRATOR, "ann", "s", "a = 3");
        assertThat(release()).containsExactly("created", "replaced", "deleted", "NOT_FOUND", "created", "created");
        assertThat(matches("{\"a\":[1,2]}")).isZero();
        assertThat(matchesNowAndAfterRestart("{\"a\":3}")).isEqualTo(2);
    }

    @Test
    void anIdThatNoDatabaseHoldsIsMissingAndSparesItsGroup() {
        hold();
        put(ADMINISTRATOR, "ann", "?", "a = 1"); // What a driver makes of half a surrogate pair.
        assertThat(release()).containsExactly("created");

        hold();
        put(ADMINISTRATOR, "bob", "s", "a = 1");
        delete("ann", "a\0b");
        delete("ann", String.valueOf(Character.MIN_SURROGATE));
        assertThat(release()).containsExactly("created", "NOT_FOUND", "NOT_FOUND");
        assertThat(matchesNowAndAfterRestart("{\"a\":1}")).isEqualTo(2);
    }

    @Test
    void aQuotaHoldsExactlyWithinAGroup() {
        Caller ann = tenant(new Profile(null, false, Quotas.NONE.with(Quota.SUBSCRIPTIONS, 3)));
        hold();
        Stream.of("a", "b", "c", "d").forEach(id -> put(ann, "ann", id, "a = 1"));
        put(ADMINISTRATOR, "bob", "a", "a = 1");
        assertThat(release()).containsExactly("created", "created", "created", "CONFLICT", "created");

        hold();
        put(ann, "ann", "a", "a > 0");
        put(ann, "ann", "d", "a = 1");
        delete("ann", "b");
        put(ann, "ann", "e", "a = 1");
        put(ann, "ann", "f", "a = 1");
        put(ADMINISTRATOR, "ann", "c", "a > 0"); // What the administrator registers is exempt.
        put(ann, "ann", "g", "a = 1");
        put(ann, "ann", "h", "a = 1");
        assertThat(release())
                .containsExactly(
                        "replaced", "CONFLICT", "deleted", "created", "CONFLICT", "replaced", "created", "CONFLICT");
        assertThat(matchesNowAndAfterRestart("{\"a\":1}")).isEqualTo(5);
    }

    @Test
    void aChangeThatDoesNotFitInMemoryFailsAloneAndLeavesNothing() {
        String huge = IntStream.range(0, 2_000)
                .mapToObj(i -> "f" + i + " = 1")
                .collect(Collectors.joining(" OR ", "a = 1 OR ", ""));
        hold();
        put(ADMINISTRATOR, "ann", "s", "a = 1");
        put(ADMINISTRATOR, "glutton", "s", huge);
        put(ADMINISTRATOR, "bob", "s", "a = 1");
        assertThat(release()).containsExactly("created", "CONFLICT", "created");
        assertThat(parts.accounts().named("glutton")).isEmpty();
        assertThat(matchesNowAndAfterRestart("{\"a\":1}")).isEqualTo(2);
    }

    @Test
    void aScopeThatArrivesWhileASubscriptionWaitsConfinesIt() {
        Caller ann = tenant(Profile.DEFAULT);
        hold();
        var scoped = broker.subscribers()
                .put(ADMINISTRATOR, "ann", profile -> profile.withScope("b = 1"), UnaryOperator.identity());
        put(ann, "ann", "s", "a = 1");
        assertThat(release()).containsExactly("created");
        assertThat(scoped).isCompleted();
        assertThat(matches("{\"a\":1}")).isZero();
        assertThat(matchesNowAndAfterRestart("{\"a\":1,\"b\":1}")).isOne();
    }

    @Test
    void soManyChangesMayWait() {
        tenant(Profile.DEFAULT);
        int most = Pools.REGISTERING.queueLength();
        for (int round = 0; round < 2; round++) {
            hold();
            IntStream.rangeClosed(0, most).forEach(i -> delete("ann", "s" + i));
            List<String> all = release();
            assertThat(all.subList(0, most)).containsOnly("NOT_FOUND");
            assertThat(all.get(most)).isEqualTo("UNAVAILABLE");
        }
    }

    private Caller tenant(Profile profile) {
        return broker.authenticate(broker.subscribers()
                        .put(ADMINISTRATOR, "ann", none -> profile, UnaryOperator.identity())
                        .join()
                        .token())
                .join();
    }

    private void hold() {
        gate = new CompletableFuture<>();
        answers.clear();
        parts.registrar().run(gate::join);
    }

    private List<String> release() {
        gate.complete(null);
        return answers.stream()
                .map(answer -> answer.exceptionally(
                                failure -> ((Refusal) failure.getCause()).kind().name())
                        .join())
                .toList();
    }

    /** Returns once the change is waiting for its turn. */
    private void put(Caller caller, String subscriber, String id, String filter) {
        var entry = new SubscriptionEntry(subscriber, id, Definition.of(Language.FILTER, filter), Delivery.INBOX);
        answers.add(
                broker.subscriptions().put(caller, entry).thenApply(saved -> saved.created() ? "created" : "replaced"));
        var idle = new CyclicBarrier(Pools.COMPILING.threads());
        Stream.generate(() -> parts.threads()
                        .compiling()
                        .run(() -> assertThatNoException().isThrownBy(idle::await)))
                .limit(idle.getParties())
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void delete(String subscriber, String id) {
        answers.add(broker.subscriptions().delete(ADMINISTRATOR, subscriber, id).thenApply(done -> "deleted"));
    }

    private long matches(String message) {
        return broker.messages()
                .publish(ADMINISTRATOR, new Publication(Payload.of(message.getBytes(UTF_8)), null))
                .join()
                .matches();
    }

    private long matchesNowAndAfterRestart(String message) {
        long now = matches(message);
        close();
        open();
        assertThat(matches(message)).isEqualTo(now);
        return now;
    }
}
