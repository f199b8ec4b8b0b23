package dev.tamis.cli.apply;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tamis.broker.Secured;
import dev.tamis.cli.apply.Step.Action;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the file says of a subscriber, a delivery or a group. A broker takes their settings as a patch, while the file
 * means all of them, so a key that it leaves out is sent as null.
 */
final class Declaration {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final List<String> SENDING = List.of(
            "url",
            "kafka",
            "headers",
            "secret",
            "format",
            "template",
            "concurrency",
            "orderBy",
            "batch",
            "maxAttempts",
            "paused");

    /** How a broker shows a setting that was never given, unless that is null. */
    private static final ObjectNode DEFAULTS = parse("""
            {"managed":false,"paused":false,"format":"notification","webhookFormat":"notification",
             "concurrency":1,"batch":1,"lease":30,"zone":"UTC","maxItems":100}""");

    /** Each key of a subscriber that belongs to a delivery, and that delivery. They are left alone without its address. */
    private static final Map<String, String> ADDRESSES =
            Map.of("webhook", "webhook", "webhookFormat", "webhook", "email", "email", "digest", "email");

    private static final List<String> CONFIDENTIAL = List.of("url", "webhook", "headers", "secret");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private final Target target;
    private final Part source;
    private final ObjectNode given;

    Declaration(Target target, Part source, Map<String, String> environment) {
        this.target = target;
        this.source = source;
        Map<String, Part> members = source.members(keys(target.kind()));
        given = JSON.createObjectNode();
        members.forEach((key, value) -> {
            if (target.kind() != Target.Kind.SUBSCRIBER || !isList(key)) {
                JsonNode node = parse("{" + value.member().json() + "}").path(key);
                given.set(key, CONFIDENTIAL.contains(key) ? expand(node, value, environment) : node);
            }
        });
    }

    /** Returns the step from what the broker shows, if one is needed. */
    Optional<Step> from(Optional<String> stored) {
        if (stored.isEmpty()) {
            return Optional.of(new Step(Action.CREATE, target, List.of(), given.toString(), source));
        }
        ObjectNode shown = parse(stored.get());
        List<String> changed = keys(target.kind()).stream()
                .filter(key -> isOwn(key) && !same(key, shown))
                .toList();
        ObjectNode patch = given.deepCopy();
        changed.forEach(key -> patch.putIfAbsent(key, JSON.nullNode()));
        if (patch.get("quotas") instanceof ObjectNode quotas) {
            shown.path("quotas").fieldNames().forEachRemaining(quota -> quotas.putIfAbsent(quota, JSON.nullNode()));
        }
        boolean hidesSomething = given.has("secret") || !headerNames().isEmpty();
        return changed.isEmpty() && !hidesSomething
                ? Optional.empty()
                : Optional.of(new Step(
                        changed.isEmpty() ? Action.REFRESH : Action.UPDATE, target, changed, patch.toString(), source));
    }

    private boolean isOwn(String key) {
        return !key.equals("secret")
                && (target.kind() != Target.Kind.SUBSCRIBER
                        || (!isList(key) && (!ADDRESSES.containsKey(key) || given.has(ADDRESSES.get(key)))));
    }

    private boolean same(String key, ObjectNode shown) {
        return switch (key) {
            case "headers" ->
                headerNames()
                        .equals(folded(shown.path("headerNames").valueStream().map(JsonNode::asText)));
            case "url", "webhook" -> address(key).equals(shown.path(key).asText(""));
            case "template" -> given.path(key).equals(shown.hasNonNull(key) ? shown.path(key) : JSON.missingNode());
            default -> essence(key, given.path(key)).equals(essence(key, shown.path(key)));
        };
    }

    private String address(String key) {
        return Secured.shown(given.path(key).asText(""));
    }

    private List<String> headerNames() {
        List<String> names = new ArrayList<>();
        given.path("headers").fieldNames().forEachRemaining(names::add);
        if (Stream.of("url", "webhook")
                .anyMatch(key -> !address(key).equals(given.path(key).asText("")))) {
            names.add("Authorization");
        }
        return folded(names.stream());
    }

    private static List<String> folded(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).sorted().toList();
    }

    /** Returns a value without whatever in it is a default, which is missing if nothing else is left. */
    private static JsonNode essence(String key, JsonNode value) {
        if (value.isObject()) {
            ObjectNode rest = JSON.createObjectNode();
            value.propertyStream()
                    .filter(member ->
                            !essence(member.getKey(), member.getValue()).isMissingNode())
                    .forEach(member -> rest.set(member.getKey(), member.getValue()));
            return rest.isEmpty() ? JSON.missingNode() : rest;
        }
        return value.isNull() || value.equals(DEFAULTS.get(key)) ? JSON.missingNode() : value;
    }

    private static JsonNode expand(JsonNode value, Part place, Map<String, String> environment) {
        if (value.isTextual()) {
            return TextNode.valueOf(VARIABLE.matcher(value.asText()).replaceAll(variable -> {
                String set = environment.getOrDefault(variable.group(1), "");
                if (set.isEmpty()) {
                    throw place.fault("the environment variable " + variable.group(1) + " is not set");
                }
                return Matcher.quoteReplacement(set);
            }));
        }
        value.properties().forEach(member -> member.setValue(expand(member.getValue(), place, environment)));
        return value;
    }

    private static boolean isList(String key) {
        return key.equals(Target.Kind.DELIVERY.plural) || key.equals(Target.Kind.SUBSCRIPTION.plural);
    }

    private static List<String> keys(Target.Kind kind) {
        return switch (kind) {
            case GROUP ->
                Stream.concat(Stream.of("subscribers", "lease"), SENDING.stream())
                        .toList();
            case DELIVERY ->
                Stream.concat(SENDING.stream(), Stream.of("topic", "email")).toList();
            default ->
                List.of(
                        "scope",
                        "managed",
                        "quotas",
                        "webhook",
                        "webhookFormat",
                        "email",
                        "digest",
                        "deliveries",
                        "subscriptions");
        };
    }

    static ObjectNode parse(String validObject) {
        try {
            return (ObjectNode) JSON.readTree(validObject);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
