package dev.tamis.connectors.outbound;

/** A host that has only addresses where requests may not go. It does not say which: that is the operator's secret. */
public final class ForbiddenHost extends RuntimeException {
    ForbiddenHost(String host) {
        super(host + " is a loopback, private or link-local address, which --allow-target does not allow");
    }
}
