package dev.tamis.engine.schema;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds messages to the declared topics that they concern. Thread-safe. */
public final class MessageCheck {
    private final ReadLimits limits;

    @SuppressWarnings("ThreadLocalUsage") // A reader is made for these limits, and belongs to one thread.
    private final ThreadLocal<MessageReader> readers;

    public MessageCheck(ReadLimits limits) {
        this.limits = limits;
        readers = ThreadLocal.withInitial(() -> new MessageReader(limits));
    }

    /**
     * Returns how the message breaks the schema, if it does. One that concerns no declared topic is not even read.
     *
     * @throws MalformedInput if it cannot be read
     */
    public Optional<String> fault(Schema schema, Payload message) {
        return fault(schema, message, true);
    }

    /** Throws {@link MalformedInput} if the message has a {@link #fault(Schema, Payload) fault}. */
    public void require(Schema schema, Payload message) {
        fault(schema, message).ifPresent(fault -> {
            throw new MalformedInput(1, 1, fault, false);
        });
    }

    /** Does the same for a part of a message, which may lack mandatory attributes. */
    public Optional<String> faultOfPart(Schema schema, Payload part) {
        return fault(schema, part, false);
    }

    /** Returns the message's format, or throws {@link MalformedInput}. */
    public Format formatOf(Payload message) {
        return readers.get().read(message, new Excerpt(Set.of(), limits.numberLength()));
    }

    private Optional<String> fault(Schema schema, Payload message, boolean whole) {
        Excerpt excerpt = null;
        for (String name : message.topics()) {
            DeclaredTopic topic = schema.topics.get(name);
            if (topic == null) {
                continue;
            }
            if (excerpt == null) {
                excerpt = new Excerpt(schema.stepNames, limits.numberLength());
                readers.get().read(message, excerpt);
            }
            for (DeclaredTopic.Member member : topic.members()) {
                Attribute attribute = schema.attributeOf(member);
                String fault = fault(
                        attribute,
                        schema.domainOf(attribute),
                        whole && member.mandatory(),
                        excerpt.itemsAt(attribute.path(), message.headers()));
                if (fault != null) {
                    return Optional.of(
                            "attribute " + Quotes.of(attribute.name()) + " of topic " + Quotes.of(name) + " " + fault);
                }
            }
        }
        return Optional.empty();
    }

    private static @Nullable String fault(
            Attribute attribute, Domain domain, boolean mandatory, List<Optional<Value>> items) {
        if (items.isEmpty() && mandatory) {
            return "is mandatory, but has no value; it must be " + domain.allowed("");
        }
        for (Optional<Value> item : items) {
            if (item.isEmpty()) {
                return "is an object; it must be " + domain.allowed("");
            } else if (!domain.contains(item.get())) {
                String text = item.get().text(TextReading.TEXT);
                return "is " + Quotes.of(text) + "; it must be " + domain.allowed(text);
            }
        }
        if (items.size() > 1 && !attribute.multiple()) {
            List<String> texts = items.stream()
                    .map(item -> item.orElseThrow().text(TextReading.TEXT))
                    .toList();
            return "has the values " + Quotes.some(texts) + "; it may have only one";
        }
        return null;
    }
}
