package dev.tamis.cli;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.store.Dialect;
import dev.tamis.client.Client;
import dev.tamis.engine.Settings;
import dev.tamis.server.HttpFront;
import dev.tamis.server.Secrets;
import java.net.URI;
import java.nio.file.Path;

/** A broker and its HTTP front, in the test's own process. */
final class Hosted implements AutoCloseable {
    static final String TOKEN = "the-administrator";

    final Broker broker;
    private final HttpFront front;

    Hosted(Path folder) {
        this(folder, Retention.DEFAULT);
    }

    Hosted(Path folder, Retention retention) {
        broker = Broker.open(
                new Broker.Options(Dialect.sqlite(folder.resolve("tamis.db")), TOKEN, Settings.DEFAULT)
                        .withRetention(retention),
                Tenancy.DEFAULT);
        front = HttpFront.start(
                broker, new HttpFront.Options("127.0.0.1", 0, folder, 1 << 20), new Secrets(null, Secrets.GIVEN_TOKEN));
    }

    int port() {
        return front.port();
    }

    String url() {
        return "http://127.0.0.1:" + port();
    }

    Client client() {
        return Client.of(URI.create(url()), TOKEN);
    }

    @Override
    public void close() {
        front.close();
        broker.close();
    }
}
