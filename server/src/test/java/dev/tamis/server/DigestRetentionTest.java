package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.delivery.MailCarrier;
import dev.tamis.broker.delivery.MailCarrier.Letter;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.log.Retention;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DigestRetentionTest extends ClockedTest {
    private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();

    @Test
    void aDigestOutlastsNoRetentionEvenOneThatIsLoweredLater() throws InterruptedException {
        served.call("PUT /v1/subscribers/ann", "{`digest`:{`interval`:604801}}").refuses(400, "retention");
        subscribeWeekly();
        publish(1, 2);
        reopenWith(new Retention(Duration.ofHours(12), Long.MAX_VALUE));
        served.call("PUT /v1/subscribers/bob", "{`digest`:{`at`:`08:00`}}").refuses(400, "retention");
        served.call("PUT /v1/subscribers/ann", "{`managed`:true}").is(200);

        pass(Duration.ofHours(10));
        assertThat(letters.poll(300, TimeUnit.MILLISECONDS)).isNull();
        pass(Duration.ofHours(1));
        assertWhole(letters.take(), 2);
    }

    @Test
    void aDigestIsSentBeforeTheLogOutgrowsItsSize() throws InterruptedException {
        subscribeWeekly();
        reopenWith(new Retention(Duration.ofDays(7), 300_000));
        publish(1);
        assertThat(letters.poll(300, TimeUnit.MILLISECONDS)).isNull();

        served.publish("{`other`:`" + "x".repeat(210_000) + "`}").is(201);
        assertWhole(letters.take(), 1);
    }

    private static void assertWhole(Letter letter, int notifications) {
        assertThat(letter.notifications()).hasSize(notifications);
        assertThat(letter.gap()).isFalse();
    }

    private void subscribeWeekly() {
        served.call("PUT /v1/subscribers/ann", "{`email`:`ann@a.test`,`digest`:{`interval`:604800}}")
                .is(201);
        served.call("PUT /v1/subscribers/ann/subscriptions/a", "{`filter`:`n > 0`,`delivery`:`email`}")
                .is(201);
    }

    private void reopenWith(Retention other) {
        retention = other;
        restart();
        served.broker().deliveries().attach(new MailCarrier() {
            @Override
            public CompletableFuture<Verdict> send(Letter letter) {
                letters.add(letter);
                return CompletableFuture.completedFuture(Verdict.delivered("kept"));
            }

            @Override
            public CompletableFuture<Verdict> askToConfirm(String subscriber, String address, String key) {
                throw new AssertionError("the administrator's addresses need no confirmation");
            }

            @Override
            public void close() {}
        });
    }
}
