package dev.tamis.engine.value;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the zone at the end of a time. Where it has both an offset and a name, the offset decides. */
final class Zones {
    private static final String NAME = "[a-z][\\w/+-]*";
    private static final Pattern ZONE = Pattern.compile(
            "(?:(?:UTC?|GMT|[a-z]{2,4}T(?=\\s+[-+]\\d{4}))?\\s*(?<sign>[-+\u2212])"
                    + "(?<hours>\\d\\d?)(?::?(?<minutes>\\d\\d)(?::00)?)?"
                    // Go names the zone again, by letters or by its offset.
                    + "(?:\\s+(?:[a-z]{3,5}|[a-z]+/" + NAME + "|[+-]\\d{2,4}))?"
                    + "|(?<name>" + NAME + "))?"
                    // RFC 9557's suffixes, a comment as in mail, and Go's monotonic clock.
                    + "\\s*(?:\\[!?(?<region>[\\w/:+-]+)])?(?:\\[[\\w-]+=[\\w-]+])*(?:\\((?<comment>[^()]*)\\))?"
                    + "(?:m=[+-][\\d.]+)?",
            Pattern.CASE_INSENSITIVE);

    private static final Set<String> AMBIGUOUS = Set.of("IST", "AST", "ADT", "AMT", "ECT", "GST", "SST");

    private Zones() {}

    /** Loaded when a time first names one. */
    private static final class Regions {
        static final Map<String, String> BY_UPPER_CASE = ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.contains("/"))
                .collect(Collectors.toUnmodifiableMap(id -> id.toUpperCase(Locale.ROOT), id -> id));
    }

    /** Returns the zone's offset at a local time, or throws with the cause. No zone is UTC. */
    static ZoneOffset offset(@Nullable String text, LocalDateTime local) {
        if (text == null || text.equals("Z")) {
            return ZoneOffset.UTC;
        }
        Matcher zone = ZONE.matcher(text);
        if (!zone.matches()) {
            throw unknown(text);
        } else if (zone.group("sign") != null) {
            int sign = zone.group("sign").equals("+") ? 1 : -1;
            int hours = Integer.parseInt(zone.group("hours"));
            int minutes = Integer.parseInt(Objects.requireNonNullElse(zone.group("minutes"), "0"));
            if (minutes > 59 || hours * 60 + minutes > 18 * 60) {
                throw unknown(text);
            }
            return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
        }
        String name = zone.group(zone.start("name") >= 0 ? "name" : zone.start("region") >= 0 ? "region" : "comment");
        return named(Objects.requireNonNullElse(name, text), local);
    }

    static boolean isAmbiguous(@Nullable String zone) {
        return zone != null && AMBIGUOUS.contains(zone.toUpperCase(Locale.ROOT));
    }

    private static ZoneOffset named(String name, LocalDateTime local) {
        String upper = name.toUpperCase(Locale.ROOT);
        String offset = abbreviated(upper);
        if (offset != null) {
            return ZoneOffset.of(offset);
        } else if (AMBIGUOUS.contains(upper)) {
            throw new DateTimeException(name + " is ambiguous, since several zones go by that name");
        }
        String region = Regions.BY_UPPER_CASE.get(upper);
        if (region == null) {
            throw unknown(name);
        }
        // Where the clocks change, this is the offset before they do.
        return ZoneId.of(region).getRules().getOffset(local);
    }

    /** RFC 822's names, and others in wide use. Java's own would take CET for summer time in July. */
    private static @Nullable String abbreviated(String name) {
        return switch (name) {
            case "HST" -> "-10";
            case "AKST" -> "-09";
            case "PST", "AKDT" -> "-08";
            case "MST", "PDT" -> "-07";
            case "CST", "MDT" -> "-06";
            case "EST", "CDT" -> "-05";
            case "EDT" -> "-04";
            case "BRT" -> "-03";
            case "Z", "UT", "UTC", "GMT", "WET" -> "Z";
            case "CET", "MET", "MEZ", "WEST", "BST", "WAT" -> "+01";
            case "CEST", "MEST", "MESZ", "EET", "CAT", "SAST" -> "+02";
            case "EEST", "MSK", "EAT" -> "+03";
            case "PKT" -> "+05";
            case "WIB", "ICT" -> "+07";
            case "HKT", "SGT", "AWST" -> "+08";
            case "JST", "KST" -> "+09";
            case "ACST" -> "+09:30";
            case "AEST" -> "+10";
            case "ACDT" -> "+10:30";
            case "AEDT" -> "+11";
            case "NZST" -> "+12";
            case "NZDT" -> "+13";
            default -> null;
        };
    }

    private static DateTimeException unknown(String zone) {
        return new DateTimeException("'" + zone + "' is no known zone");
    }
}
