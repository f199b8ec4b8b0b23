package dev.tamis.broker.template;

import dev.tamis.broker.json.Json;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.explain.Lookup;
import dev.tamis.engine.explain.Lookup.Found;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What paths reach in one notification. They see its JSON alone, so a template shows nothing that a transform has left
 * out. A path goes on into an XML body, and {@code header()} reads the message's headers.
 */
final class Values {
    static final Step BODY = Step.child(NodeKind.ELEMENT, "body");

    private final byte[] json;
    private @Nullable Lookup notification;
    private @Nullable Lookup message;

    Values(byte[] json) {
        this.json = json;
    }

    Optional<Found> at(Path path) {
        List<Step> steps = path.steps();
        if (path.origin() == PathOrigin.ENVELOPE) {
            return message().find(path);
        } else if (steps.size() > 1 && steps.get(0).equals(BODY) && isXml()) {
            return message().find(new Path(path.origin(), steps.subList(1, steps.size())));
        }
        return notification().find(path);
    }

    private Lookup notification() {
        if (notification == null) {
            notification = Lookup.in(Payload.of(json), ReadLimits.DEFAULT);
        }
        return notification;
    }

    /** Has the headers, and the body only if that is XML. */
    private Lookup message() {
        if (message == null) {
            Map<String, String> headers =
                    Json.readStringsByKey(member("headers").orElse("{}"));
            byte[] body = (isXml() ? member("body").orElse("{}") : "{}").getBytes(StandardCharsets.UTF_8);
            message = Lookup.in(new Payload(body, StandardCharsets.UTF_8, headers, Set.of()), ReadLimits.DEFAULT);
        }
        return message;
    }

    private boolean isXml() {
        return member("contentType").equals(Optional.of("application/xml"));
    }

    private Optional<String> member(String key) {
        return notification()
                .find(Path.of(PathOrigin.BODY, Step.child(NodeKind.ELEMENT, key)))
                .map(Found::text);
    }
}
