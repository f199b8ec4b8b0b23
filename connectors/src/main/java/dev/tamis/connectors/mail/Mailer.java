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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands emails to the SMTP server, on threads of its own, over connections that it keeps while they are busy. */
public final class Mailer implements MailCarrier {
    private static final Logger LOG = LoggerFactory.getLogger(Mailer.class);

    /** A firewall may have forgotten an older connection, and probing it would take the whole wait for a reply. */
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

    /** RFC 5321 asks that this answer to a recipient be taken as temporary. */
    private static final int MAILBOX_FULL = 552;

    private static final Pattern OPERATORS_FAULT =
            Pattern.compile("(?i)\\b(relay(ing)?|authenticat\\w+|sender address|client host|helo command)\\b");

    /** RFC 3463's code for an unknown mailbox, which counts whatever words come with it. */
    private static final Pattern NO_MAILBOX = Pattern.compile("\\d{3}[ -]5\\.1\\.1\\b");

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
            return judge(e);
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
    private Verdict judge(MessagingException failure) {
        if (failure.getNextException() instanceof SMTPAddressFailedException refused) {
            return verdict(
                    isForGood(refused.getReturnCode(), refused) && refused.getReturnCode() != MAILBOX_FULL
                            ? Verdict.Result.GONE
                            : Verdict.Result.FAILED,
                    "address",
                    refused.getReturnCode());
        }
        SMTPSendFailedException refused =
                failure instanceof SMTPSendFailedException sending && sending.getReturnCode() > 0 ? sending : null;
        if (refused != null
                && isForGood(refused.getReturnCode(), refused)
                && Set.of("DATA", ".").contains(refused.getCommand())) {
            return verdict(Verdict.Result.REFUSED, "email", refused.getReturnCode());
        }
        if (!failing.getAndSet(true)) {
            LOG.warn(
                    "The mail server {} takes no email, which waits: {}",
                    server,
                    failure.toString().replaceAll("\\s+", " "));
        }
        return refused == null
                ? Verdict.failed("the mail server cannot be used; the broker's log has the cause")
                : verdict(Verdict.Result.FAILED, "email", refused.getReturnCode());
    }

    /** A server that wants a login, or will not relay, refuses everything. That is the operator's to mend, and passes. */
    private static boolean isForGood(int code, MessagingException refusal) {
        String reply = String.valueOf(refusal.getMessage());
        return code / 100 == 5
                && code / 10 != 53
                && (NO_MAILBOX.matcher(reply).lookingAt()
                        || !OPERATORS_FAULT.matcher(reply).find());
    }

    private static Verdict verdict(Verdict.Result result, String what, int code) {
        return new Verdict(result, "the mail server refused the " + what + ", with " + code, Duration.ZERO, code, "");
    }

    private static void hangUp(Transport transport) {
        try {
            transport.close();
        } catch (MessagingException e) {
            LOG.debug("Closing a connection to the mail server failed", e);
        }
    }
}
