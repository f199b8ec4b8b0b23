package dev.tamis.bench.broker;

import dev.tamis.bench.broker.Rounds.Sample;
import dev.tamis.bench.contestant.FlatForm;
import dev.tamis.bench.measure.Figure;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.IntUnaryOperator;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.api.core.client.ServerLocator;

/**
 * The whole way through Artemis: a durable queue with a selector for each subscription, and a consumer on each. The
 * publisher has as many messages unconfirmed as Tamis's has connections, and sets the properties that selectors read.
 * Consumers do not wait for their acknowledgements to be stored.
 */
public record ArtemisWay(FlatForm form, List<byte[]> messages, IntUnaryOperator matches) {
    private static final String ADDRESS = "messages";
    private static final int SESSIONS = 4;

    /** Returns messages a second. */
    public Figure rate(int subscriptions, Rounds rounds) throws Exception {
        try (var folder = new Folder();
                var server = Server.of(ArtemisBroker.class, folder.path().toString());
                ServerLocator locator = ActiveMQClient.createServerLocator(
                                "tcp://127.0.0.1:" + server.address().getPort())
                        .setConfirmationWindowSize(1 << 20)
                        .setBlockOnDurableSend(false);
                ClientSessionFactory consuming = locator.createSessionFactory();
                ClientSessionFactory publishing = locator.createSessionFactory()) {
            var tally = new Tally();
            for (int first = 0; first < SESSIONS; first++) {
                ClientSession session = consuming.createSession(true, true, 0);
                for (int number = first; number < subscriptions; number += SESSIONS) {
                    subscribe(session, number, tally);
                }
                session.start();
            }
            ClientSession session = publishing.createSession();
            ClientProducer producer = session.createProducer(ADDRESS);
            return rounds.of(() -> {
                        long start = System.nanoTime();
                        long sent = publish(
                                session, producer, start + rounds.length().toNanos());
                        tally.await(Flood.total(sent, messages.size(), matches));
                        return new Sample(sent * 1e9 / (System.nanoTime() - start), 0);
                    })
                    .measured();
        }
    }

    private void subscribe(ClientSession session, int number, Tally tally) throws ActiveMQException {
        session.createQueue(QueueConfiguration.of("s" + number)
                .setAddress(ADDRESS)
                .setRoutingType(RoutingType.MULTICAST)
                .setFilterString(form.selector(number))
                .setDurable(true));
        session.createConsumer("s" + number).setMessageHandler(message -> {
            try {
                message.acknowledge();
                tally.add(1);
            } catch (ActiveMQException e) {
                tally.fail(e);
            }
        });
    }

    private long publish(ClientSession session, ClientProducer producer, long endNanos) throws IOException {
        var unconfirmed = new Semaphore(Flood.CONNECTIONS);
        int sent = 0;
        try {
            for (; System.nanoTime() < endNanos; sent++) {
                unconfirmed.acquireUninterruptibly();
                producer.send(
                        message(session, messages.get(sent % messages.size())), confirmed -> unconfirmed.release());
            }
        } catch (ActiveMQException e) {
            throw new IOException(e);
        }
        unconfirmed.acquireUninterruptibly(Flood.CONNECTIONS);
        return sent;
    }

    private ClientMessage message(ClientSession session, byte[] body) throws IOException {
        FlatForm.Row row = form.read(body);
        ClientMessage message = session.createMessage(true).writeBodyBufferBytes(body);
        for (int i = 0; i < row.texts().length; i++) {
            message.putStringProperty(form.texts().get(i), row.texts()[i]);
        }
        for (int i = 0; i < row.numbers().length; i++) {
            message.putIntProperty(form.numbers().get(i), row.numbers()[i]);
        }
        return message;
    }
}
