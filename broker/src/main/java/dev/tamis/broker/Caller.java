package dev.tamis.broker;

import dev.tamis.broker.Refusal.Kind;

/** Who asks. */
public sealed interface Caller {
    /** The administrator, and the broker's own connectors. */
    enum Administrator implements Caller {
        ADMINISTRATOR
    }

    /** The holder of a subscriber's token. It loses its rights as soon as that token is replaced. */
    record Subscriber(String name, String tokenHash) implements Caller {}

    /** The holder of a publisher's token. It loses its rights as soon as that token is replaced. */
    record Publisher(String name, String tokenHash) implements Caller {}

    /** The holder of a group's token. It loses its rights as soon as that token is replaced. */
    record Group(String name, String tokenHash) implements Caller {}

    /** Someone without a token, where registration is open. It can only make a subscriber or a publisher. */
    enum Newcomer implements Caller {
        NEWCOMER
    }

    /** The holder of a read-only key. It loses its rights as soon as that key expires, is revoked, or ends with its token. */
    record KeyHolder(String keyHash) implements Caller {}

    /** Throws unless this is the administrator. The deed completes "only the administrator may ...". */
    default void requireAdministrator(String deed) {
        if (!(this instanceof Administrator)) {
            throw Kind.FORBIDDEN.because("only the administrator may " + deed);
        }
    }

    /** Throws unless this caller may publish. A front can ask before it reads a body. */
    default void requirePublisher() {
        if (!(this instanceof Publisher || this instanceof Administrator)) {
            throw Kind.FORBIDDEN.because("only the administrator or a publisher may publish");
        }
    }
}
