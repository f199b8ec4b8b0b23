package dev.tamis.cli;

import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that keep a broker's subscribers and publishers apart. */
final class TenantOptions {
    @Option(names = "--require-scope", description = "A subscriber without a scope matches nothing.")
    private boolean requireScope;

    @Option(
            names = "--quotas",
            paramLabel = "NAME=N,...",
            converter = QuotaList.class,
            description = "Replaces default quotas of each subscriber: subscriptions, unindexed, evaluated,"
                    + " characters, changes, context, updates, requests, streams, work.")
    private Quotas quotas = Quotas.NONE;

    @Option(
            names = "--publisher-rate",
            paramLabel = "N",
            converter = LimitOptions.Amount.class,
            description = "Bytes a second for each publisher, such as 1m (default: no limit).")
    private @Nullable Integer publisherRate;

    Tenancy tenancy() {
        return new Tenancy(requireScope, quotas, publisherRate);
    }

    static final class QuotaList implements ITypeConverter<Quotas> {
        @Override
        public Quotas convert(String text) {
            try {
                return Quotas.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
