package dev.tamis.dist;

import dev.tamis.InvalidSubscriptionException;
import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.transform.TransformerFactory;

/** A program that leads the engine into each library that it carries, and then says whose XML factories it has itself. */
final class Guest {
    private static final Message JSON =
            Message.of(Map.of("title", "Smørrebrød for universities", "body", "<p>fish &eacute;clair</p>", "n", 1.5));
    private static final Message XML = Message.of("<!DOCTYPE a [<!ENTITY e 'É'>]><a><b>&e;t&#233;</b></a>");

    private Guest() {}

    public static void main(String[] arguments) {
        String words = "title CONTAINS stem('university', 'en') AND title CONTAINS 'smorrebrod'"
                + " AND prose(body) CONTAINS 'éclair' AND title MATCHES '.*f.r.*'";
        report("words", Subscription.filter(words), JSON);
        report("pattern", Subscription.pattern("{\"n\": [{\"numeric\": [\">\", 1]}]}"), JSON);
        report("path", Subscription.xpath("/a[b = 'Été']"), XML);
        report("one node", Subscription.xpath("/a[contains(b, 't')]"), XML);
        // Categories and letter case each come from one of Saxon's tables.
        String regex = "matches(/a, '^\\p{Lu}t.$') and matches(/a, 'éTÉ', 'i')";
        report("regex", Subscription.xpath(regex), XML);
        report("query", Subscription.xquery("<r>{serialize(parse-json('[1]'), map {'method': 'json'})}</r>"), XML);
        for (Object factory : new Object[] {TransformerFactory.newInstance(), XMLInputFactory.newFactory()}) {
            Class<?> type = factory.getClass();
            System.out.println(type.getClassLoader() == null ? type.getModule().getName() : type.getPackageName());
        }
    }

    private static void report(String name, Subscription subscription, Message message) {
        Matcher<String> matcher = Matcher.create();
        try {
            matcher.put(name, subscription);
            boolean matches = !matcher.match(message).isEmpty();
            System.out.println(name + ": "
                    + (matches && matcher.explain(subscription, message).matches()));
        } catch (InvalidSubscriptionException refusal) {
            System.out.println(refusal.getMessage().lines().findFirst().orElseThrow());
        }
    }
}
