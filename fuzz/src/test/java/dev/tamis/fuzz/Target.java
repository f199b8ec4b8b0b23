package dev.tamis.fuzz;

import dev.tamis.broker.Refusal;
import dev.tamis.connectors.feed.FeedChecks;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.server.soap.SoapChecks;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import java.util.Locale;

/** A parser, with what must hold of whatever it accepts. It may refuse an input, and may fail in no other way. */
enum Target {
    FILTER(input -> ConditionChecks.matching(Language.FILTER, input)),
    XPATH(input -> ConditionChecks.matching(Language.XPATH, input)),
    XQUERY(input -> ConditionChecks.matching(Language.XQUERY, input)),
    PATTERN(input -> ConditionChecks.matching(Language.PATTERN, input)),
    STREAM(ConditionChecks::streaming),
    MESSAGE(DocumentChecks::messages),
    SUBSCRIPTIONS(DocumentChecks::subscriptions),
    SCHEMA(DocumentChecks::schema),
    CONTEXT(DocumentChecks::context),
    CLOUDEVENT(DocumentChecks::cloudEvent),
    FEED(FeedChecks::feed),
    SOAP(SoapChecks::envelope);

    private interface Check {
        void run(byte[] input) throws Exception;
    }

    private final Check check;

    Target(Check check) {
        this.check = check;
    }

    static Target named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    boolean accepts(byte[] input) throws Exception {
        try {
            check.run(input);
            return true;
        } catch (InvalidCondition | MalformedInput | InvalidSubscription | Refusal refusal) {
            if (refusal.getMessage().isBlank()) {
                throw new AssertionError("a refusal must name its cause", refusal);
            }
            return false;
        }
    }
}
