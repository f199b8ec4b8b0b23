package dev.tamis.broker.publisher;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.publisher.Publishers.Profile;
import dev.tamis.engine.table.Footprint;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A publisher as it is stored.
 *
 * @param id what its idempotency keys belong to; a later publisher of the same name gets another
 * @param patterns by id, in order; the map never changes
 */
public record Publisher(
        long id, String name, String tokenHash, Profile profile, Map<String, PublicationPattern> patterns) {
    /** Returns the pattern, or throws. */
    public PublicationPattern pattern(String patternId) {
        PublicationPattern pattern = patterns.get(patternId);
        if (pattern == null) {
            throw Kind.NOT_FOUND.because("publisher '" + name + "' has no pattern '" + patternId + "'");
        }
        return pattern;
    }

    /** Returns about how much memory it takes. */
    long bytes() {
        return Footprint.of(this);
    }

    Publisher withTokenHash(String other) {
        return new Publisher(id, name, other, profile, patterns);
    }

    Publisher withProfile(Profile other) {
        return new Publisher(id, name, tokenHash, other, patterns);
    }

    Publisher withPatterns(Consumer<Map<String, PublicationPattern>> change) {
        Map<String, PublicationPattern> changed = new TreeMap<>(patterns);
        change.accept(changed);
        return new Publisher(id, name, tokenHash, profile, Collections.unmodifiableMap(changed));
    }
}
