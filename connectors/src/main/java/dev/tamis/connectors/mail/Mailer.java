package dev.tamis.connectors.mail;

import dev.tamis.broker.delivery.MailCarrier;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.time.Clock;
import java.time.Duration;
import java.util.Deque;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands emails to the SMTP server, on threads of its own, over connections that it keeps while they are busy. */
public final class Mailer implements MailCarrier {
    private static final Logger LOG = LoggerFactory.getLogger(Mailer.class);

    /** A firewall may have forgotten an older connection, and probing it would take the whole wait for a reply. */
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

    private record Idle(Transport transport, long since) {}

    /** The address that emails come from. */
    public record Sender(InternetAddress address) {
        /** Reads {@code a@b} or {@code Name <a@b>}, and throws {@link IllegalArgumentException} for anything else. */
        public static Sender parse(String text) {
            try {
                InternetAddress parsed = new InternetAddress(text, true);
                return new Sender(new InternetAddress(parsed.getAddress(), parsed.getPersonal(), "UTF-8"));
            } catch (AddressException | UnsupportedEncodingException e) {
                throw new IllegalArgumentException(
                        "'" + text + "' is not an address such as 'Tamis <tamis@example.org>': " + e.getMessage(), e);
            }
        }
    }

    private final SmtpServer server;
    private final Session session;
    private final Letters letters;
    private final WorkerPool sending = Pools.MAILING.start();

    /** At most one for each thread. */
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();

    private final AtomicBoolean failing = new AtomicBoolean();

    /** The public URL is where readers reach the broker, without a slash at its end. */
    public Mailer(SmtpServer server, Sender sender, String publicUrl, Clock clock) {
        this.server = server;
        Properties properties = server.properties();
        // Message ids would otherwise name this machine and its user.
        properties.setProperty("mail.from", sender.address().getAddress());
        properties.setProperty("mail.smtp.quitwait", "false");
        session = Session.getInstance(properties);
        letters = new Letters(session, sender.address(), publicUrl, clock);
    }

    @Override
    public CompletableFuture<Verdict> send(Letter letter) {
        return sending.supply(() -> transmit(() -> letters.notifying(letter)));
    }

    @Override
    public CompletableFuture<Verdict> askToConfirm(String subscriber, String address, String confirmationKey) {
        return sending.supply(() -> transmit(() -> letters.asking(subscriber, address, confirmationKey)));
    }

    @Override
    public void close() {
        sending.close();
        idle.forEach(kept -> hangUp(kept.transport()));
    }

    private interface Draft {
        Message write() throws MessagingException;
    }

    private Verdict transmit(Draft draft) {
        Transport transport = null;
        try {
            Message message = draft.write();
            transport = keptOrNew();
            if (!transport.isConnected()) {
                transport.connect(server.user(), server.password());
            }
            transport.sendMessage(message, message.getAllRecipients());
            idle.addFirst(new Idle(transport, System.nanoTime()));
            if (failing.getAndSet(false)) {
                LOG.info("The mail server {} takes emails again", server);
            }
            return Verdict.delivered("the mail server took it");
        } catch (MessagingException e) {
            if (transport != null) {
                hangUp(transport);
            }
            return Verdict.failed(describe(e));
        }
    }

    private Transport keptOrNew() throws MessagingException {
        for (Idle kept = idle.pollFirst(); kept != null; kept = idle.pollFirst()) {
            if (System.nanoTime() - kept.since() < LONGEST_IDLE.toNanos()) {
                return kept.transport();
            }
            hangUp(kept.transport());
        }
        return session.getTransport("smtp");
    }

    /** A subscriber learns the code. The server's words and name are for the operator, once for each outage. */
    private String describe(MessagingException failure) {
        if (failure.getNextException() instanceof SMTPAddressFailedException refused) {
            return "the mail server refused the address, with " + refused.getReturnCode();
        }
        if (!failing.getAndSet(true)) {
            LOG.warn(
                    "The mail server {} takes no email, which waits: {}",
                    server,
                    failure.toString().replaceAll("\\s+", " "));
        }
        return failure instanceof SMTPSendFailedException refused && refused.getReturnCode() > 0
                ? "the mail server refused the email, with " + refused.getReturnCode()
                : "the mail server cannot be used; the broker's log has the cause";
    }

    private static void hangUp(Transport transport) {
        try {
            transport.close();
        } catch (MessagingException e) {
            LOG.debug("Closing a connection to the mail server failed", e);
        }
    }
}
