package dev.tamis.engine.explain;

import dev.tamis.engine.language.On;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets the trials of a message beside those of its previous one, as entering and leaving do. */
final class CrossingTrials {
    static final Cause NO_PREVIOUS = Cause.Kind.PREVIOUS.because(
            "There is no previous message: this one has no key, or is the first with its key.");

    private CrossingTrials() {}

    /**
     * Returns the tests that must all pass for a subscription that is not {@link On#MATCH} to notify.
     *
     * @param previous the trials of the previous message, or null if there is none
     */
    static List<DraftFinding> of(On on, List<DraftFinding> current, @Nullable List<DraftFinding> previous) {
        boolean matches = allPass(current);
        if (on == On.MATCH_OR_LEAVE && matches) {
            return current;
        }
        boolean leaving = on != On.ENTER;
        DraftFinding before = new DraftFinding(
                leaving ? "the previous message matches" : "the previous message does not match",
                TestVerdict.of((previous != null && allPass(previous)) == leaving));
        if (previous == null) {
            before.note("there is no previous message");
            before.suspect(() -> List.of(NO_PREVIOUS));
        } else {
            before.needing(previous)
                    .suspect(() -> List.of(Cause.Kind.PREVIOUS.because(
                            leaving
                                    ? "The previous message does not match, so there is nothing to leave."
                                    : "The previous message matches too, so this one does not enter.")));
        }
        List<DraftFinding> tests = new ArrayList<>(leaving ? List.of(notMatching(current, matches)) : current);
        tests.add(before);
        return tests;
    }

    private static DraftFinding notMatching(List<DraftFinding> current, boolean matches) {
        DraftFinding trial = new DraftFinding("the message does not match", TestVerdict.of(!matches)).needing(current);
        trial.suspect(() -> List.of(Cause.Kind.PREVIOUS.because("The message matches, so it does not leave.")));
        return trial;
    }

    private static boolean allPass(List<DraftFinding> trials) {
        return trials.stream().allMatch(DraftFinding::passed);
    }
}
