package dev.tamis.broker.local;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Notification;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Page;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker on an older copy of its data, however that came about. */
@Tag("once")
class RestoreTest {
    @TempDir
    Path folder;

    @Test
    void eachRestoreOfABackupIssuesNewIdsAndTellsOfTheLoss() throws IOException {
        Path backup = folder.resolve("backup");
        List<Long> issued = new ArrayList<>();
        try (Broker broker = open(folder)) {
            subscribe(broker);
            issued.add(publish(broker));
            Backup.make(folder, backup);
            issued.addAll(List.of(publish(broker), publish(broker)));
        }
        for (int restore = 0; restore < 2; restore++) {
            try (Broker broker = open(copy(backup))) {
                long lost = issued.get(issued.size() - 1);
                assertThat(read(broker, lost).gap()).isTrue();
                List<Long> since = List.of(publish(broker), publish(broker), publish(broker));

                assertThat(cursors(read(broker, lost))).isEqualTo(since);
                assertThat(read(broker, since.get(0)).gap()).isFalse();
                issued.addAll(since);
            }
        }
        assertThat(issued).isSorted().doesNotHaveDuplicates().allMatch(id -> id < 1L << 53);
    }

    /** Nothing tells this copy from the original: it even has the count of commits beside it. */
    @Test
    void soDoesACopyOfAllFilesFromBeforeTheFirstMessage() throws IOException {
        try (Broker broker = open(folder)) {
            subscribe(broker);
        }
        Path snapshot = copy(folder);
        long lost;
        try (Broker broker = open(folder)) {
            lost = publish(broker);
        }
        try (Broker broker = open(snapshot)) {
            long since = publish(broker);
            assertThat(cursors(read(broker, lost))).containsExactly(since);
        }
    }

    @Test
    void aPlainRestartIsNoGapAndAFutureCursorIsStillRefused() {
        long cursor;
        try (Broker broker = open(folder)) {
            subscribe(broker);
            cursor = publish(broker);
        }
        long idle;
        try (Broker broker = open(folder)) {
            idle = read(broker, cursor).position();
        }
        try (Broker broker = open(folder)) {
            long next = publish(broker);
            assertThat(List.of(read(broker, 0), read(broker, cursor), read(broker, idle)))
                    .noneMatch(Page::gap)
                    .allMatch(page -> cursors(page).contains(next));
            assertThatThrownBy(() -> read(broker, next + 1)).hasMessageContaining("has not issued");
        }
    }

    @Test
    void aCopyReadsKafkaUnderAnotherName() throws IOException {
        assertThat(nameOf(folder)).isEqualTo(nameOf(folder)).isNotEqualTo(nameOf(copy(folder)));
    }

    private static String nameOf(Path data) {
        try (Broker broker = open(data)) {
            return broker.inlets().brokerName().join();
        }
    }

    private Path copy(Path data) throws IOException {
        Path copy = Files.createTempDirectory(folder, "copy");
        try (Stream<Path> files = Files.list(data)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        return copy;
    }

    private static Broker open(Path data) {
        return Broker.open(
                new Broker.Options(Dialect.sqlite(data.resolve("tamis.db")), "secret", Settings.DEFAULT),
                Tenancy.DEFAULT);
    }

    private static void subscribe(Broker broker) {
        Definition everything = Definition.of(Language.FILTER, "TRUE");
        broker.subscriptions()
                .put(ADMINISTRATOR, new SubscriptionEntry("ann", "all", everything, Delivery.INBOX))
                .join();
    }

    private static long publish(Broker broker) {
        return broker.messages()
                .publish(ADMINISTRATOR, new Publication(Payload.of("{}".getBytes(StandardCharsets.UTF_8)), null))
                .join()
                .firstId();
    }

    private static Page read(Broker broker, long after) {
        Query query = new Query(OptionalLong.of(after), 10, 1 << 20, Duration.ZERO);
        return broker.inboxes()
                .read(ADMINISTRATOR, new Inbox("ann", Delivery.INBOX), query)
                .join();
    }

    private static List<Long> cursors(Page page) {
        return page.notifications().stream().map(Notification::cursor).toList();
    }
}
