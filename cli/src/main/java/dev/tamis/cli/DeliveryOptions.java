package dev.tamis.cli;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.delivery.MailCarrier;
import dev.tamis.broker.delivery.WebhookCarrier;
import dev.tamis.broker.feed.FeedPoller;
import dev.tamis.broker.link.LinkCarrier;
import dev.tamis.connectors.feed.HttpFeedPoller;
import dev.tamis.connectors.link.HttpLinks;
import dev.tamis.connectors.mail.Mailer;
import dev.tamis.connectors.mail.SmtpServer;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.HostResolver;
import dev.tamis.connectors.outbound.Proxies;
import dev.tamis.connectors.outbound.Targets;
import dev.tamis.connectors.webhook.Webhooks;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of {@code serve} for webhooks, email and feeds. */
final class DeliveryOptions {
    /** The options once they are checked, which is before anything is opened. */
    record Plan(
            Targets targets,
            @Nullable SmtpServer server,
            Mailer.@Nullable Sender sender,
            @Nullable String publicUrl) {
        WebhookCarrier webhooks(Clock clock) {
            return publicUrl == null
                    ? new Webhooks(gate(), Webhooks.TIMEOUT, clock)
                    : new Webhooks(
                            gate(),
                            Webhooks.TIMEOUT,
                            clock,
                            HttpUrl.parse("--public-url", publicUrl).host());
        }

        LinkCarrier links(Clock clock) {
            return new HttpLinks(gate(), HttpLinks.REVIEW_INTERVAL, clock);
        }

        FeedPoller feeds(Clock clock) {
            return new HttpFeedPoller(gate(), HttpFeedPoller.TIMEOUT, clock);
        }

        Optional<MailCarrier> mail(String ownUrl, Clock clock) {
            return server == null || sender == null
                    ? Optional.empty()
                    : Optional.of(new Mailer(server, sender, Objects.requireNonNullElse(publicUrl, ownUrl), clock));
        }

        private Gate gate() {
            return new Gate(targets, HostResolver.SYSTEM, Proxies.ofThisProcess());
        }
    }

    @Option(
            names = "--allow-target",
            paramLabel = "CIDR-OR-HOST",
            split = ",",
            description = "Lets webhooks, feeds and links reach these loopback, private or link-local addresses.")
    private List<String> allowed = new ArrayList<>();

    @Option(
            names = "--smtp",
            paramLabel = "URL",
            description = "The mail server: smtp://USER:PASSWORD@HOST:PORT for STARTTLS, or smtps://... for TLS.")
    private @Nullable String smtp;

    @Option(names = "--mail-from", paramLabel = "ADDRESS", description = "The sender of emails; needed with --smtp.")
    private @Nullable String mailFrom;

    @Option(
            names = "--public-url",
            paramLabel = "URL",
            description = "Where readers reach this broker, for emails and SOAP (default: where it listens).")
    private @Nullable String publicUrl;

    Plan check(CommandLine command) {
        if (smtp != null && mailFrom == null) {
            throw new ParameterException(command, "--smtp needs --mail-from, the address that emails come from");
        }
        return new Plan(
                read(command, "--allow-target", allowed, Targets::new),
                smtp == null ? null : read(command, "--smtp", smtp, SmtpServer::parse),
                mailFrom == null ? null : read(command, "--mail-from", mailFrom, Mailer.Sender::parse),
                publicUrl == null ? null : read(command, "--public-url", publicUrl, DeliveryOptions::baseUrl));
    }

    /** Unlike one of picocli's converters, this does not repeat the value, which may hold a password. */
    private static <V, T> T read(CommandLine command, String option, V value, Function<V, T> parser) {
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException | Refusal e) {
            throw new ParameterException(command, option + ": " + e.getMessage());
        }
    }

    private static String baseUrl(String url) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w.~%/-]*)?")) {
            throw new IllegalArgumentException("'" + url + "' is not a URL such as https://tamis.example.org");
        }
        return HttpUrl.parse("'" + url + "'", url).toString().replaceFirst("/+$", "");
    }
}
