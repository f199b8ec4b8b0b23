package dev.tamis.broker.delivery;

/**
 * What a group has that a subscriber's delivery has not.
 *
 * @param subscribers a name, or a prefix and {@code *}
 * @param lease in seconds
 */
public record Group(String subscribers, int lease, String tokenHash) {
    public static final int LONGEST_LEASE = 86_400;
}
