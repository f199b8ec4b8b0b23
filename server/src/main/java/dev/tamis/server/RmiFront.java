package dev.tamis.server;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.local.Broker;
import dev.tamis.rmi.RemoteBroker;
import dev.tamis.server.rmi.CallLimit;
import dev.tamis.server.rmi.RmiPort;
import dev.tamis.server.rmi.Servant;
import java.io.IOException;
import java.net.InetAddress;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIClientSocketFactory;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.rmi.ssl.SslRMIClientSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a broker over Java RMI, with its registry on the same port. */
public final class RmiFront implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RmiFront.class);

    /** Where stubs connect to. RMI has no other way to set that. */
    private static final String HOST_PROPERTY = "java.rmi.server.hostname";

    private static final int BATCH_BYTES = 64 << 20;
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final RmiPort listener;
    private final Servant servant;
    private final Registry registry;

    private RmiFront(RmiPort listener, Servant servant, @Nullable RMIClientSocketFactory clients)
            throws RemoteException {
        this.listener = listener;
        this.servant = servant;
        RMIServerSocketFactory bound = port -> listener;
        registry = LocateRegistry.createRegistry(port(), clients, bound);
        registry.rebind(
                RemoteBroker.NAME,
                UnicastRemoteObject.exportObject(servant, port(), clients, bound, CallLimit::filter));
    }

    /** Returns once the port is open. Port 0 picks a free one. */
    public static RmiFront start(Broker broker, String host, int port, int messageBytes, @Nullable Tls tls) {
        try {
            InetAddress address = InetAddress.getByName(host);
            if (System.getProperty(HOST_PROPERTY) == null && !address.isAnyLocalAddress()) {
                System.setProperty(HOST_PROPERTY, host);
            }
            Servant servant = new Servant(broker);
            RmiPort listener = new RmiPort(
                    address,
                    port,
                    tls == null ? null : tls.context(),
                    Math.max(BATCH_BYTES, messageBytes),
                    servant::isToken);
            return new RmiFront(listener, servant, tls == null ? null : new SslRMIClientSocketFactory());
        } catch (IOException e) {
            throw new StartFailure("cannot listen for RMI on %s:%d: %s".formatted(host, port, e.getMessage()), e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Ends waits, gives other calls a while to be answered, and stops listening. */
    @Override
    public void close() {
        servant.stop();
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            while (!UnicastRemoteObject.unexportObject(servant, System.nanoTime() - deadline > 0)) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
            UnicastRemoteObject.unexportObject(registry, true);
            listener.hangUp();
        } catch (IOException e) {
            LOG.debug("RMI had stopped already", e);
        }
    }
}
