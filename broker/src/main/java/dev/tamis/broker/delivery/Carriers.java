package dev.tamis.broker.delivery;

import dev.tamis.toolkit.subscription.Delivery;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The carriers that have been attached so far. Any thread may ask. */
final class Carriers implements AutoCloseable {
    private volatile @Nullable WebhookCarrier webhooks;
    private volatile @Nullable MailCarrier mail;

    void attach(WebhookCarrier carrier) {
        webhooks = carrier;
    }

    void attach(MailCarrier carrier) {
        mail = carrier;
    }

    Optional<WebhookCarrier> webhooks() {
        return Optional.ofNullable(webhooks);
    }

    Optional<MailCarrier> mail() {
        return Optional.ofNullable(mail);
    }

    boolean serve(Delivery mode) {
        return (mode == Delivery.EMAIL ? mail : webhooks) != null;
    }

    @Override
    public void close() {
        webhooks().ifPresent(WebhookCarrier::close);
        mail().ifPresent(MailCarrier::close);
    }
}
