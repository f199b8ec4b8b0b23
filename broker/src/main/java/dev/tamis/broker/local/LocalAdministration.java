package dev.tamis.broker.local;

import dev.tamis.broker.Administration;
import dev.tamis.broker.Caller;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.SharedToken;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Workers;
import dev.tamis.engine.Figures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Measures the broker's parts, and replaces the administrator's token. */
final class LocalAdministration implements Administration, AutoCloseable {
    private static final int PATIENCE_MILLISECONDS = 500;

    /** Counting the index takes the matcher's write lock, which an import can hold for minutes. */
    private final Workers measuring = new Workers("measuring", 1, 4);

    private final Workers rotating = new Workers("rotating", 1, 4);
    private final Supplier<Figures> index;
    private final Log log;
    private final Committer committer;
    private final Accounts accounts;
    private final SharedToken administrator;
    private volatile Figures lastSeen;

    LocalAdministration(
            Supplier<Figures> index, Log log, Committer committer, Accounts accounts, SharedToken administrator) {
        this.index = index;
        this.log = log;
        this.committer = committer;
        this.accounts = accounts;
        this.administrator = administrator;
        lastSeen = index.get();
    }

    @Override
    public CompletableFuture<Measures> measure(Caller caller) {
        return CompletableFuture.runAsync(() -> caller.requireAdministrator("read the metrics"), Runnable::run)
                .thenCompose(allowed -> measuring
                        .run(() -> lastSeen = index.get())
                        .orTimeout(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS)
                        .handle((counted, busy) -> new Measures(
                                log.appendedMessages(),
                                log.appendedMatches(),
                                committer.commits(),
                                committer.queuedWrites(),
                                accounts.all().size(),
                                lastSeen)));
    }

    @Override
    public CompletableFuture<String> replaceToken(Caller caller, Consumer<String> keeper) {
        return CompletableFuture.runAsync(() -> caller.requireAdministrator("replace its token"), Runnable::run)
                .thenCompose(allowed -> rotating.supply(() -> {
                    String token = Tokens.generate();
                    keeper.accept(token);
                    administrator.replace(token);
                    return token;
                }));
    }

    @Override
    public long tokenReplacements() {
        return administrator.replacements();
    }

    @Override
    public CompletableFuture<Void> imposeToken(String token) {
        return rotating.run(() -> administrator.replace(token));
    }

    @Override
    public void close() {
        measuring.close();
        rotating.close();
    }
}
