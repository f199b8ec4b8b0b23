package dev.tamis.broker.local;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.testing.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TokenReplacementTest {
    @Test
    void overtakesAChangeThatHoldsTheRegistrarAndIsNotUndoneByIt(@TempDir Path folder) {
        var options = new Broker.Options(
                Storage.at(folder.resolve("tamis.db"), Dialect::sqlite, Dialect::postgresql),
                "admin",
                Settings.DEFAULT);
        List<String> old;
        List<String> fresh;
        try (Broker broker = Broker.open(options, Tenancy.DEFAULT)) {
            old = List.of(
                    broker.subscribers()
                            .put(ADMINISTRATOR, "ann", same -> same, UnaryOperator.identity())
                            .join()
                            .token(),
                    broker.publishers()
                            .put(ADMINISTRATOR, "shop", same -> same)
                            .join()
                            .token());
            fresh = List.of(
                    during(
                            pause -> broker.subscribers()
                                    .put(
                                            ADMINISTRATOR,
                                            "ann",
                                            profile -> profile.withManaged(pause.get()),
                                            UnaryOperator.identity()),
                            () -> broker.subscribers().issueToken(ADMINISTRATOR, "ann")),
                    during(
                            pause -> broker.publishers()
                                    .put(ADMINISTRATOR, "shop", profile -> pause.get() ? profile : null),
                            () -> broker.publishers().issueToken(ADMINISTRATOR, "shop")));
            check(broker, old, fresh);
        }
        try (Broker broker = Broker.open(options, Tenancy.DEFAULT)) {
            check(broker, old, fresh);
            assertThat(broker.subscribers().get(ADMINISTRATOR, "ann").join().managed())
                    .isTrue();
        }
    }

    private static void check(Broker broker, List<String> old, List<String> fresh) {
        old.forEach(
                token -> assertThatThrownBy(broker.authenticate(token)::join).hasMessageContaining("unknown"));
        fresh.forEach(token -> assertThat(broker.authenticate(token)).isCompleted());
    }

    /** Replaces a token while a change, which has read the old one, is paused in its turn. */
    private static String during(
            Function<Supplier<Boolean>, CompletableFuture<?>> change, Supplier<CompletableFuture<String>> replacement) {
        CompletableFuture<String> token = new CompletableFuture<>();
        change.apply(() -> token.complete(replacement.get().join())).join();
        return token.join();
    }
}
