package dev.tamis.engine.property;

import dev.tamis.engine.Settings;
import dev.tamis.engine.Tuning;
import dev.tamis.engine.Tuning.XPush;
import dev.tamis.engine.oracle.Subscription;
import java.time.Clock;
import java.time.ZoneOffset;

/** The tunings that the property tests run under. No answer may depend on which. */
enum Variant {
    DEFAULT(Tuning.DEFAULT),
    TINY_AUTOMATON(Tuning.DEFAULT.withAutomatonBytes(2_000)),
    NO_AUTOMATON(Tuning.DEFAULT.withAutomatonBytes(0)),
    NO_CLUSTERS(Tuning.DEFAULT.withClusters(false).withSampling(2)),
    NO_BITMAPS_NOR_LOOKAHEAD(Tuning.DEFAULT.without(Tuning.Mechanism.BITMAPS).without(Tuning.Mechanism.LOOKAHEAD)),
    DERIVING_AT_ONCE(Tuning.DEFAULT.without(Tuning.Mechanism.SHARED_ONLY)),
    NO_DERIVING(Tuning.DEFAULT.without(Tuning.Mechanism.FORMULAS).without(Tuning.Mechanism.ITEMS)),
    NO_TEXTS_OR_CELLS(Tuning.DEFAULT
            .without(Tuning.Mechanism.SUBSTRING_FILTER)
            .without(Tuning.Mechanism.REGEX_DFA)
            .without(Tuning.Mechanism.PHRASES)
            .without(Tuning.Mechanism.AREA_CELLS)),
    FEW_REGEX_STATES(Tuning.DEFAULT.withAutomatonBytes(30_000)),
    NO_LEARNING_OR_SHORT_LISTS(Tuning.DEFAULT.withSampling(0).without(Tuning.Mechanism.SHORT_LISTS)),
    RESTLESS_ANCHORS(Tuning.DEFAULT.withSampling(1)),
    NO_PATH_BITMAPS_OR_CLUES(
            Tuning.DEFAULT.without(Tuning.Mechanism.PATH_BITMAPS).without(Tuning.Mechanism.CLUES)),
    NO_CLIMBING_OR_TRAILS(Tuning.DEFAULT.without(Tuning.Mechanism.CLIMBING).without(Tuning.Mechanism.TRAILS)),
    XPUSH_NEVER(Tuning.DEFAULT.withXPush(XPush.NEVER, 0)),
    XPUSH_ALWAYS(Tuning.DEFAULT.withXPush(XPush.ALWAYS, Tuning.DEFAULT.xpushBytes())),
    XPUSH_STARVED(Tuning.DEFAULT.withXPush(XPush.ALWAYS, 2_000));

    private final Tuning tuning;

    Variant(Tuning tuning) {
        this.tuning = tuning;
    }

    Settings settings() {
        return Settings.DEFAULT.withTuning(tuning).withClock(Clock.fixed(Subscription.NOW, ZoneOffset.ofHours(9)));
    }
}
