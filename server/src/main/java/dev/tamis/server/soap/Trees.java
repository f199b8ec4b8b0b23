package dev.tamis.server.soap;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlElement;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads requests as trees. One stops at the messages and reference parameters that it carries, so
 * its size does not follow theirs; any element can still be had whole, as markup.
 */
final class Trees implements XmlElement.Rules {
    private static final int MOST_ELEMENTS = 10_000;

    /** Every message of a request inherits these, so they multiply. */
    private static final int NAMESPACE_CHARACTERS = 8 << 10;

    private static final Set<String> CARRIERS = Set.of("Message", "ReferenceParameters", "ReferenceProperties");

    private Trees() {}

    /** Reads a request, or throws a {@link Refusal}. */
    static XmlElement ofRequest(Payload request) {
        ReadLimits usual = ReadLimits.DEFAULT;
        try {
            return XmlElement.read(
                    request, new ReadLimits(Integer.MAX_VALUE, usual.depth(), 0, usual.numberLength()), new Trees());
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
    }

    @Override
    public boolean keepsMarkup() {
        return true;
    }

    @Override
    public void doctype(Function<String, MalformedInput> faults) {
        throw faults.apply("a SOAP envelope cannot have a DOCTYPE");
    }

    @Override
    public boolean enter(XmlElement element, int nth) {
        XmlElement parent = element.parent();
        if (parent == null) {
            return true;
        } else if (nth > MOST_ELEMENTS) {
            throw Kind.TOO_LARGE.because("an envelope has at most " + MOST_ELEMENTS + " elements outside its messages");
        }
        long characters = parent.namespaces().entrySet().stream()
                .mapToLong(binding -> " xmlns:=''".length()
                        + binding.getKey().length()
                        + binding.getValue().length())
                .sum();
        if (characters > NAMESPACE_CHARACTERS) {
            throw Kind.TOO_LARGE.because(
                    "the namespaces in scope in an envelope have at most " + NAMESPACE_CHARACTERS + " characters");
        }
        return !CARRIERS.contains(parent.localName());
    }
}
