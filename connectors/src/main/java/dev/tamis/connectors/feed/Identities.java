package dev.tamis.connectors.feed;

import dev.tamis.broker.feed.Feed.Identity;
import dev.tamis.broker.feed.FeedPoller.Doubt;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.value.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gives each item of a document the marks that it will be known by, through edits and whatever its feed does with GUIDs.
 *
 * <p>A mark is a hash of some of an item's parts. One that two items of the document share tells nothing, and is
 * dropped: so one GUID for all counts as none, and so does one link for all.
 */
final class Identities {
    private enum Mark {
        /** Tells under every identity, so that changing the identity publishes nothing again. */
        EVERYTHING,
        ALL_BUT_DATE,
        /** Unlike the first, this outlasts a change in other fields, such as a count of comments. */
        WORDS_AND_DATE,
        GUID,
        GUID_AND_LINK,
        GUID_AND_TITLE,
        LINK,
        /** Without a GUID, this outlasts an edit of the body. */
        LINK_TITLE_AND_DATE,
        /** And this an edit of the title. */
        LINK_BODY_AND_DATE,
        LINK_AND_BODY,
        /** Says only that the item was seen with this date. */
        SIGHTING
    }

    private static final Set<Mark> UNDATED = Set.of(Mark.ALL_BUT_DATE, Mark.LINK_AND_BODY);
    private static final Set<Mark> DATED =
            Set.of(Mark.EVERYTHING, Mark.WORDS_AND_DATE, Mark.LINK_TITLE_AND_DATE, Mark.LINK_BODY_AND_DATE);

    private static final long HALF_HOUR_SECONDS = 1_800;
    private static final long CLOCK_ERROR_SECONDS = 120;
    private static final long WIDEST_ZONE_SECONDS = 15 * 3_600;

    private final Identity identity;
    private final Map<ItemContent, Map<Mark, Long>> marksOf = new HashMap<>();
    private final Map<Long, Integer> holders = new HashMap<>();
    private final boolean severalGuids;
    private final boolean oneDateForAll;
    private final Instant requestedAt;

    /** Takes the different stories of one document. */
    Identities(Identity identity, Collection<ItemContent> stories, Instant requestedAt) {
        this.requestedAt = requestedAt;
        oneDateForAll = stories.size() > 1
                && stories.stream().map(ItemContent::date).distinct().count() == 1;
        this.identity = identity;
        for (ItemContent story : stories) {
            Map<Mark, Long> marks = marks(story);
            marksOf.put(story, marks);
            marks.values().forEach(mark -> holders.merge(mark, 1, Integer::sum));
        }
        severalGuids = stories.stream()
                        .map(ItemContent::guid)
                        .filter(guid -> !guid.isEmpty())
                        .distinct()
                        .count()
                > 1;
    }

    Item item(ItemContent story, Payload message) {
        Map<Mark, Long> own = new EnumMap<>(marksOf.getOrDefault(story, Map.of()));
        own.entrySet()
                .removeIf(mark -> holders.getOrDefault(mark.getValue(), 0) > 1 && mark.getKey() != Mark.EVERYTHING);
        Long sighting = own.get(Mark.SIGHTING);
        Set<Mark> telling;
        Set<Mark> further = Set.of(Mark.ALL_BUT_DATE, Mark.WORDS_AND_DATE);
        Doubt doubt = null;
        if (identity == Identity.CONTENT) {
            telling = Set.of(Mark.EVERYTHING);
        } else if (identity == Identity.LINK && own.containsKey(Mark.LINK)) {
            telling = Set.of(Mark.EVERYTHING, Mark.LINK);
        } else if (own.containsKey(Mark.GUID)) {
            telling = Set.of(Mark.EVERYTHING, Mark.ALL_BUT_DATE, Mark.GUID, Mark.GUID_AND_LINK, Mark.GUID_AND_TITLE);
        } else if (story.date().isEmpty()) {
            telling = Set.of(Mark.EVERYTHING, Mark.ALL_BUT_DATE, Mark.LINK_TITLE_AND_DATE, Mark.LINK_AND_BODY);
        } else {
            telling = DATED;
            further = UNDATED;
            if (sighting != null && mayBeTimeOfRequest(story.date())) {
                doubt = new Doubt(pick(own, UNDATED::contains), sighting);
            }
        }
        // Further marks are for when another item comes with the same GUID, or this one with another date.
        Set<Mark> kept = EnumSet.copyOf(telling);
        kept.addAll(further);
        List<Long> marks = pick(own, kept::contains);
        // A lone GUID may be the one that the feed gives every item. It needs the link or the title to agree.
        return new Item(
                message,
                story.target(),
                marks,
                pick(own, mark -> telling.contains(mark) && (mark != Mark.GUID || severalGuids)),
                doubt);
    }

    /** Some feeds date every item so, and not always in the zone that they name. To suspect one wrongly costs a poll. */
    private boolean mayBeTimeOfRequest(String date) {
        BigDecimal millis = Times.parse(date);
        if (millis == null || oneDateForAll) {
            return true;
        }
        long apart = Math.abs(millis.longValue() / 1_000 - requestedAt.getEpochSecond());
        return apart < WIDEST_ZONE_SECONDS
                && (apart + CLOCK_ERROR_SECONDS) % HALF_HOUR_SECONDS <= 2 * CLOCK_ERROR_SECONDS;
    }

    private static List<Long> pick(Map<Mark, Long> own, Predicate<Mark> wanted) {
        return own.keySet().stream().filter(wanted).map(own::get).toList();
    }

    private static Map<Mark, Long> marks(ItemContent story) {
        Map<Mark, Long> marks = new EnumMap<>(Mark.class);
        put(marks, Mark.EVERYTHING, story.whole());
        if (!(story.guid() + story.link() + story.title() + story.body()).isEmpty()) {
            put(marks, Mark.ALL_BUT_DATE, story.guid(), story.link(), story.title(), story.body(), story.target());
            for (Mark mark : List.of(Mark.WORDS_AND_DATE, Mark.SIGHTING)) {
                put(marks, mark, story.guid(), story.link(), story.title(), story.body(), story.target(), story.date());
            }
        }
        if (!story.guid().isEmpty()) {
            put(marks, Mark.GUID, story.guid());
            put(marks, Mark.GUID_AND_LINK, story.guid(), story.link());
            put(marks, Mark.GUID_AND_TITLE, story.guid(), story.title());
        }
        if (!story.link().isEmpty()) {
            put(marks, Mark.LINK, story.link());
            put(marks, Mark.LINK_TITLE_AND_DATE, story.link(), story.title(), story.date());
        }
        if (!story.link().isEmpty() && !story.body().isEmpty()) {
            put(marks, Mark.LINK_AND_BODY, story.link(), story.body());
            put(marks, Mark.LINK_BODY_AND_DATE, story.link(), story.body(), story.date());
        }
        return marks;
    }

    /** Marks are stored, so the hash and the names of {@link Mark} can never change. */
    private static void put(Map<Mark, Long> marks, Mark mark, String... parts) {
        try {
            byte[] joined = (mark + "\0" + String.join("\0", parts)).getBytes(StandardCharsets.UTF_8);
            marks.put(
                    mark,
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(joined))
                            .getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java has SHA-256", e);
        }
    }
}
