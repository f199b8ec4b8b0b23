package dev.tamis.engine.saxon;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;

/** Whether Saxon is there at all: one build of the library leaves it out. Asking does not load it. */
public final class Presence {
    private static final boolean PRESENT = Presence.class.getResource("/net/sf/saxon/Version.class") != null;

    private Presence() {}

    public static boolean ofSaxon() {
        return PRESENT;
    }

    /** Throws {@link InvalidCondition} if Saxon is left out. The reason says why the definition needs it. */
    public static void require(Definition definition, String reason) {
        if (!PRESENT) {
            throw new InvalidCondition(
                    definition.language(),
                    definition.text(),
                    0,
                    reason + " needs Saxon, which is left out; use tamis-engine without the classifier no-saxon");
        }
    }
}
