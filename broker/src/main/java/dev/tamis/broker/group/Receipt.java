package dev.tamis.broker.group;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.Storable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one claim of one job.
 *
 * @param ticket what the job's slot has as its batch for as long as that claim holds it
 */
record Receipt(long cursor, long ticket, long window) {
    private static final Pattern FORM = Pattern.compile("([0-9]{1,18})-([0-9]{1,18})-([0-9]{1,18})");

    static Receipt parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw Kind.MALFORMED.because("'" + Storable.cause(text) + "' is not a receipt");
        }
        return new Receipt(
                Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3)));
    }

    @Override
    public String toString() {
        return cursor + "-" + ticket + "-" + window;
    }
}
