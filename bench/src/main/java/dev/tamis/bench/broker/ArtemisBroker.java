package dev.tamis.bench.broker;

import java.io.File;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;

/** An ActiveMQ Artemis broker on loopback, which syncs its journal before it confirms a message. */
public final class ArtemisBroker {
    private ArtemisBroker() {}

    /** Takes the folder for its data. */
    public static void main(String[] arguments) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setJournalType(JournalType.NIO)
                .setJournalSyncNonTransactional(true)
                .setJournalDatasync(true)
                // The default suits a spinning disk, and would hold each sync back for over 3 ms.
                .setJournalBufferTimeout_NIO(200_000)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("core", "tcp://127.0.0.1:0?protocols=CORE");
        configuration.setBrokerInstance(new File(arguments[0]));
        ActiveMQServer server = ActiveMQServers.newActiveMQServer(configuration);
        server.start();
        System.out.println(
                Server.readyLine(server.getRemotingService().getAcceptor("core").getActualPort()));
        Thread.currentThread().join();
    }
}
