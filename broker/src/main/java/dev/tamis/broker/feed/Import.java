package dev.tamis.broker.feed;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Secured;
import dev.tamis.broker.feed.FeedPoller.Outline;
import dev.tamis.broker.feed.Feeds.Imported;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The feeds of one OPML document, each named after its title. */
final class Import {
    private record Listed(String stem, Feed feed) {}

    private final List<Listed> listed = new ArrayList<>();
    private final Map<String, String> skipped = new LinkedHashMap<>();
    private final List<String> repairs;

    Import(Outline outline, Feed.Options options) {
        repairs = outline.repairs();
        outline.titles().forEach((url, title) -> {
            try {
                Feed feed = new Feed(Secured.of("'url'", url, null, null), options);
                String stem = slug(title);
                listed.add(new Listed(
                        stem.isEmpty() ? slug(HttpUrl.parse("'url'", feed.url()).host()) : stem, feed));
            } catch (Refusal refusal) {
                skipped.put(Secured.shown(url), refusal.detail());
            }
        });
    }

    /** Adds those whose URL no feed has. Returns nothing, and adds none, if they are too many. */
    Optional<Imported> apply(Handle sql, Instant now) {
        Map<String, String> urlsByName = FeedTable.urlsByName(sql);
        Map<String, String> namesByUrl = new HashMap<>();
        urlsByName.forEach((name, url) -> namesByUrl.put(canonical(url), name));
        List<Listed> unknown = listed.stream()
                .filter(one -> !namesByUrl.containsKey(canonical(one.feed().url())))
                .toList();
        if (urlsByName.size() + unknown.size() > Feeds.MOST) {
            return Optional.empty();
        }
        Set<String> taken = new HashSet<>(urlsByName.keySet());
        Map<String, Integer> uses = new HashMap<>();
        List<String> added = new ArrayList<>();
        for (Listed one : unknown) {
            String name = one.stem();
            while (!taken.add(name)) {
                name = one.stem() + "-" + (1 + uses.merge(one.stem(), 1, Integer::sum));
            }
            FeedTable.put(sql, name, one.feed(), now);
            added.add(name);
        }
        List<String> existing = listed.stream()
                .flatMap(one ->
                        Optional.ofNullable(namesByUrl.get(canonical(one.feed().url()))).stream())
                .toList();
        return Optional.of(new Imported(added, existing, skipped, repairs));
    }

    private static String canonical(String url) {
        return HttpUrl.parse("'url'", url).toString();
    }

    private static String slug(String title) {
        return title.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "-")
                .replaceFirst("(.{60}).+", "$1")
                .replaceAll("^-|-$", "");
    }
}
