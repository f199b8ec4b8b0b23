package dev.tamis.cli.apply;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request that brings a broker closer to the file.
 *
 * @param keys the settings that an update changes
 * @param body null for a deletion
 * @param source what the file says of it, unless it is deleted
 */
public record Step(
        Action action,
        Target target,
        List<String> keys,
        @Nullable String body,
        @Nullable Part source) {
    public enum Action {
        CREATE,
        UPDATE,
        /** Sends what a broker never shows, and so may or may not have already. */
        REFRESH,
        DELETE
    }

    static Step deleting(Target target) {
        return new Step(Action.DELETE, target, List.of(), null, null);
    }

    /** Steps of one phase need none of each other. What a thing refers to is made before it, and deleted after it. */
    public int phase() {
        int rank = target.kind().ordinal();
        return action == Action.DELETE ? 2 * Target.Kind.values().length - rank : rank;
    }
}
