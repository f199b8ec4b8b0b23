package dev.tamis.cli;

import dev.tamis.broker.local.Broker;
import dev.tamis.server.RmiFront;
import dev.tamis.server.Tls;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Whether, and where, a broker answers Java RMI. */
final class RmiOptions {
    @Option(
            names = "--rmi-port",
            paramLabel = "PORT",
            description = "Also serves Java RMI, on this port of the same host.")
    private @Nullable Integer port;

    void check(CommandLine command) {
        if (port != null && (port < 0 || port > 65_535)) {
            throw new ParameterException(command, "--rmi-port must be from 0 to 65535, not " + port);
        }
    }

    /** Starts nothing unless a port was given. */
    Optional<RmiFront> start(Broker broker, String host, int messageBytes, @Nullable Tls tls) {
        return Optional.ofNullable(port).map(given -> RmiFront.start(broker, host, given, messageBytes, tls));
    }
}
