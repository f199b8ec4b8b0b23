package dev.tamis.system.cluster;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.cluster.node.ClusterNode;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.Proxies;
import dev.tamis.connectors.outbound.Targets;
import dev.tamis.connectors.webhook.Webhooks;
import dev.tamis.engine.Settings;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.server.HttpFront;
import dev.tamis.server.Secrets;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.OptionalInt;

/** A broker and its HTTP front, in the test's own process. */
final class Embedded implements AutoCloseable {
    static final int BUCKETS = 30;

    final Broker broker;
    final Http http;
    private final HttpFront front;
    private boolean closed;

    Embedded(Broker broker, Path scratch) {
        this.broker = broker;
        broker.deliveries()
                .attach(new Webhooks(
                        new Gate(
                                new Targets(List.of("127.0.0.1")),
                                host -> List.of(InetAddress.getByName("127.0.0.1")),
                                Proxies.NONE),
                        Webhooks.TIMEOUT,
                        Clock.systemUTC()));
        front = HttpFront.start(
                broker,
                new HttpFront.Options("127.0.0.1", 0, scratch, ReadLimits.DEFAULT.messageBytes()),
                new Secrets(null, token -> {}));
        http = new Http("http://127.0.0.1:" + front.port());
    }

    static Broker.Options options(Dialect database) {
        return new Broker.Options(database, Http.ADMIN, Settings.DEFAULT);
    }

    static Embedded lone(Dialect database, Path scratch) {
        return new Embedded(Broker.open(options(database), Tenancy.DEFAULT), scratch);
    }

    static Embedded node(Broker.Options options, KafkaSettings kafka, Path scratch) {
        return new Embedded(
                ClusterNode.open(options, Tenancy.DEFAULT, new ClusterNode.Options(kafka, OptionalInt.of(BUCKETS))),
                scratch);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            front.close();
            broker.close();
        }
    }
}
