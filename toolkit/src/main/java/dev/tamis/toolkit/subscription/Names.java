package dev.tamis.toolkit.subscription;

import org.jspecify.annotations.Nullable;

/** What ids and subscribers' names may be. Each check returns the fault in plain words, or null if there is none. */
public final class Names {
    private static final int MAX_LENGTH = 200;

    public static @Nullable String faultOfDelivery(String id) {
        return id.indexOf('/') >= 0 ? "a delivery's id cannot hold '/'" : fault("a delivery's id", id);
    }

    public static @Nullable String faultOfGroup(String name) {
        return name.indexOf('/') >= 0 ? "a group's name cannot hold '/'" : fault("a group's name", name);
    }

    private Names() {}

    public static @Nullable String faultOfId(String id) {
        return fault("an id", id);
    }

    public static @Nullable String faultOfSubscriber(String name) {
        return name.indexOf('/') >= 0 ? "a subscriber's name cannot hold '/'" : fault("a subscriber's name", name);
    }

    public static @Nullable String faultOfPublisher(String name) {
        return name.indexOf('/') >= 0 ? "a publisher's name cannot hold '/'" : fault("a publisher's name", name);
    }

    public static @Nullable String faultOfFeed(String name) {
        return name.indexOf('/') >= 0 ? "a feed's name cannot hold '/'" : fault("a feed's name", name);
    }

    private static @Nullable String fault(String what, String text) {
        int length = 0;
        for (int i = 0; i < text.length(); length++) {
            int point = text.codePointAt(i);
            if (Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE) {
                return "%s cannot hold the character U+%04X".formatted(what, point);
            }
            i += Character.charCount(point);
        }
        return length >= 1 && length <= MAX_LENGTH
                ? null
                : what + " has 1 to " + MAX_LENGTH + " characters, and this one has " + length;
    }
}
