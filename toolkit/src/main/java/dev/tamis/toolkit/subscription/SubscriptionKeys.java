package dev.tamis.toolkit.subscription;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.On;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.Events.Scalar;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.variables.Params;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the keys of a subscription's object mean. One that holds {@code null} counts as left out. */
final class SubscriptionKeys {
    private static final List<Language> LANGUAGES = List.of(Language.values());
    private static final List<String> KNOWN = List.of(
            "id",
            "subscriber",
            "filter",
            "xpath",
            "xquery",
            "pattern",
            "params",
            "namespaces",
            "version",
            "topics",
            "select",
            "on",
            "delivery",
            "expires",
            "paused");

    /** A broker adds this to a subscription that has failed. It is ignored, so that what was read can be put back. */
    private static final String STATUS = "status";

    /** Only an export has this. */
    private static final String CONFINEMENT = "confinement";

    private static final List<String> CONFINING = List.of("scope", "managed", "quotas", "charged");

    private final Map<String, Object> object;

    SubscriptionKeys(Map<String, Object> object) {
        this.object = object;
    }

    /** Throws {@link MalformedInput}, placed at the start of the object, for the first fault. */
    SubscriptionEntry entry(@Nullable String givenSubscriber, @Nullable String givenId) {
        for (String key : object.keySet()) {
            if (!KNOWN.contains(key) && !key.equals(STATUS) && !key.equals(CONFINEMENT)) {
                throw refusal("unknown key '" + key + "'; the keys are " + String.join(", ", KNOWN));
            }
        }
        String id = agreed("id", givenId);
        if (id == null) {
            throw refusal("'id' is missing");
        }
        String subscriber =
                Objects.requireNonNullElse(agreed("subscriber", givenSubscriber), SubscriptionEntry.DEFAULT_SUBSCRIBER);
        refuseIfAny(Names.faultOfId(id));
        refuseIfAny(Names.faultOfSubscriber(subscriber));
        return new SubscriptionEntry(
                subscriber, id, definition(), delivery(), expires(), flag("paused"), confinement(), Standing.NEW);
    }

    /** Returns what a refusal can call this subscription, however little of it is right. */
    @Nullable
    String name() {
        if (!(object.get("id") instanceof String id) || Names.faultOfId(id) != null) {
            return null;
        }
        return object.get("subscriber") instanceof String subscriber && Names.faultOfSubscriber(subscriber) == null
                ? SubscriptionEntry.name(subscriber, id)
                : id;
    }

    static MalformedInput refusal(String reason) {
        return new MalformedInput(1, 1, reason, false);
    }

    private Definition definition() {
        Definition definition = null;
        for (Language language : LANGUAGES) {
            String text = text(language.key());
            if (text != null && definition != null) {
                throw refusal("a subscription has one condition, and this has both '%s' and '%s'"
                        .formatted(definition.language().key(), language.key()));
            }
            if (text != null) {
                definition = new Definition(
                        language, text, namespaces(), isXPath1(language), topics(), select(), params(), on());
            }
        }
        if (definition == null) {
            throw refusal("the condition is missing: give 'filter', 'xpath', 'xquery' or 'pattern'");
        }
        return definition;
    }

    private boolean isXPath1(Language language) {
        String version = text("version");
        if (version != null && language != Language.XPATH) {
            throw refusal("'version' goes only with 'xpath'");
        }
        if (version != null && !version.equals("1.0") && !version.equals("3.1")) {
            throw refusal("'version' must be \"1.0\" or \"3.1\"");
        }
        return "1.0".equals(version);
    }

    private Map<String, String> namespaces() {
        Object value = value("namespaces");
        if (value == null) {
            return Map.of();
        }
        if (!(value instanceof Map<?, ?> given) || !given.values().stream().allMatch(String.class::isInstance)) {
            throw refusal("'namespaces' must be an object from prefixes to URIs, which are strings");
        }
        Map<String, String> namespaces = new HashMap<>();
        given.forEach((prefix, uri) -> namespaces.put((String) prefix, (String) uri));
        return namespaces;
    }

    private Params params() {
        Object value = value("params");
        if (value == null) {
            return Params.NONE;
        }
        if (!(value instanceof JsonTree.Params given)) {
            throw refusal("'params' must be an object from names to values, such as {\"max\": 100}");
        }
        try {
            return Params.parse(given.json());
        } catch (MalformedInput fault) {
            throw new MalformedInput(1, 1, "in 'params', " + fault.reason(), fault.overLimit());
        }
    }

    private Set<String> topics() {
        Object value = value("topics");
        if (value == null) {
            return Set.of();
        }
        if (!(value instanceof List<?> given)
                || !given.stream().allMatch(topic -> topic instanceof String name && !name.isEmpty())) {
            throw refusal("'topics' must be an array of names, such as [\"orders\"]");
        }
        return given.stream().map(String.class::cast).collect(Collectors.toSet());
    }

    private List<String> select() {
        Object value = value("select");
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof List<?> given)
                || given.isEmpty()
                || !given.stream().allMatch(String.class::isInstance)) {
            throw refusal("'select' must be an array of one or more paths, such as [\"id\", \"to.city\"]");
        }
        return given.stream().map(String.class::cast).toList();
    }

    private On on() {
        String given = text("on");
        try {
            return given == null ? On.MATCH : On.parse("'on'", given);
        } catch (IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private Delivery delivery() {
        String given = text("delivery");
        if (given == null) {
            return Delivery.INBOX;
        }
        refuseIfAny(Names.faultOfDelivery(given));
        return new Delivery(given);
    }

    private @Nullable Instant expires() {
        String given = text("expires");
        return given == null
                ? null
                : TimeSettings.parse(given).orElseThrow(() -> refusal("'expires' must be " + TimeSettings.EXPECTED));
    }

    private Confinement confinement() {
        Object value = value(CONFINEMENT);
        if (value == null) {
            return Confinement.NONE;
        }
        if (!(value instanceof Map<?, ?> given) || !CONFINING.containsAll(given.keySet())) {
            throw refusal("'confinement' must be an object, whose keys are " + String.join(", ", CONFINING));
        }
        SubscriptionKeys keys = new SubscriptionKeys(new HashMap<>());
        given.forEach((key, member) -> keys.object.put((String) key, member));
        return new Confinement(
                keys.text("scope"),
                keys.flag("managed"),
                Objects.requireNonNullElse(keys.text("quotas"), ""),
                keys.flag("charged"));
    }

    private boolean flag(String key) {
        if (!(Objects.requireNonNullElse(value(key), false) instanceof Boolean flag)) {
            throw refusal("'" + key + "' must be true or false");
        }
        return flag;
    }

    private @Nullable String agreed(String key, @Nullable String given) {
        String own = text(key);
        if (own != null && given != null && !own.equals(given)) {
            throw refusal("'%s' is '%s' in the body, but '%s' in the address".formatted(key, own, given));
        }
        return own != null ? own : given;
    }

    private @Nullable String text(String key) {
        Object value = value(key);
        if (value != null && !(value instanceof String)) {
            throw refusal("'" + key + "' must be " + (key.equals("pattern") ? "an object" : "a string, in quotes"));
        }
        return (String) value;
    }

    private @Nullable Object value(String key) {
        Object value = object.get(key);
        return value == Scalar.NULL ? null : value;
    }

    private static void refuseIfAny(@Nullable String fault) {
        if (fault != null) {
            throw refusal(fault);
        }
    }
}
