package dev.tamis.connectors.outbound;

import io.netty.handler.proxy.ProxyConnectException;
import java.net.SocketException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;

/** Puts into words why a request got no answer. */
public final class FailureMessages {
    private static final int DETAIL_CHARACTERS = 200;

    private FailureMessages() {}

    /** The messages of sockets name the address behind a host, and those of TLS can quote what the other side sent. */
    public static String describe(Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof ProxyConnectException) {
            return "the broker's proxy could not be reached, or refused the connection";
        }
        if (cause instanceof SocketException) {
            return "the connection could not be made, or broke";
        }
        if (cause instanceof SSLException) {
            return "TLS failed: the certificate is not trusted for this host, or the port does not speak TLS";
        }
        String message = Objects.requireNonNullElse(cause.getMessage(), "the connection broke");
        return message.substring(0, Math.min(message.length(), DETAIL_CHARACTERS));
    }

    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
