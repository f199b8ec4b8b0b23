package dev.tamis.system.fronts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumMap;
import java.util.Map;

/**
 * One holder of every kind of token, and something for each route to act on. Subscribers, publishers and groups share their
 * names, and dead tokens belonged to those very names, so that a check of the name alone would let the wrong one in.
 */
final class Cast {
    enum Holder {
        NOBODY,
        UNKNOWN,
        DELETED_SUBSCRIBER,
        REPLACED_SUBSCRIBER,
        DELETED_PUBLISHER,
        REPLACED_PUBLISHER,
        DELETED_GROUP,
        REPLACED_GROUP,
        KEY_AS_TOKEN,
        TOKEN_AS_KEY,
        REVOKED_KEY,
        OTHER_KEY,
        KEY,
        OTHER_SUBSCRIBER,
        OTHER_PUBLISHER,
        OTHER_GROUP,
        GROUP,
        MANAGED_SUBSCRIBER,
        MANAGED_PUBLISHER,
        SUBSCRIBER,
        PUBLISHER,
        ADMINISTRATOR;

        boolean isInQuery() {
            return name().endsWith("KEY");
        }

        boolean hasWorkingToken() {
            return compareTo(OTHER_SUBSCRIBER) >= 0;
        }
    }

    /** A subscriber and a publisher of one name, with a subscription and a pattern whose ids are 1. */
    record Target(String name, String keyId, String soapId) {}

    private static final String GROUP = "{`subscribers`:`*`}";

    private final Site site;
    private final Map<Holder, String> tokens = new EnumMap<>(Holder.class);
    private final Target managed;
    private Target free;
    private int made;

    Cast(Site site) {
        this.site = site;
        tokens.put(Holder.ADMINISTRATOR, Site.ADMIN);
        tokens.put(Holder.UNKNOWN, "tamis_unknown");
        tokens.put(Holder.OTHER_SUBSCRIBER, site.make("subscribers/other", ""));
        tokens.put(Holder.OTHER_PUBLISHER, site.make("publishers/other", ""));
        tokens.put(
                Holder.OTHER_KEY,
                site.call("POST /v1/subscribers/other/keys", "").get("key").asText());
        tokens.put(Holder.OTHER_GROUP, site.make("groups/other", GROUP));
        site.call("PUT /v1/publishers/other/patterns/1", "{}");
        tokens.put(Holder.MANAGED_SUBSCRIBER, site.make("subscribers/managed", "{`managed`:true}"));
        tokens.put(Holder.MANAGED_PUBLISHER, site.make("publishers/managed", "{`managed`:true}"));
        managed = furnish("managed");
        renew();
    }

    String token(Holder holder) {
        return tokens.get(holder);
    }

    /** A managed holder asks about itself. Everyone else asks about the one that is not managed. */
    Target target(Holder holder) {
        return holder.name().startsWith("MANAGED") ? managed : free;
    }

    /** Replaces the target that is not managed, after a request has used up something of it. */
    void renew() {
        String name = "free" + ++made;
        enter("subscribers/" + name, Holder.DELETED_SUBSCRIBER, Holder.REPLACED_SUBSCRIBER, Holder.SUBSCRIBER);
        enter("publishers/" + name, Holder.DELETED_PUBLISHER, Holder.REPLACED_PUBLISHER, Holder.PUBLISHER);
        enter("groups/" + name, Holder.DELETED_GROUP, Holder.REPLACED_GROUP, Holder.GROUP);
        String keys = "/v1/subscribers/" + name + "/keys";
        JsonNode revoked = site.call("POST " + keys, "");
        site.call("DELETE " + keys + "/" + revoked.get("id").asText(), "");
        tokens.put(Holder.REVOKED_KEY, revoked.get("key").asText());
        tokens.put(Holder.TOKEN_AS_KEY, tokens.get(Holder.SUBSCRIBER));
        free = furnish(name);
    }

    private void enter(String path, Holder deleted, Holder replaced, Holder current) {
        String body = current == Holder.GROUP ? GROUP : "";
        tokens.put(deleted, site.make(path, body));
        site.call("DELETE /v1/" + path, "");
        tokens.put(replaced, site.make(path, body));
        tokens.put(
                current,
                site.call("POST /v1/" + path + "/token", "").get("token").asText());
    }

    private Target furnish(String name) {
        String subscriber = "/v1/subscribers/" + name;
        site.call("PUT " + subscriber, "{`webhook`:`" + site.sink("/hook") + "`}");
        site.call("PUT " + subscriber + "/subscriptions/1", "{`filter`:`TRUE`}");
        site.call("PUT /v1/publishers/" + name + "/patterns/1", "{}");
        JsonNode key = site.call("POST " + subscriber + "/keys", "");
        tokens.put(Holder.KEY, key.get("key").asText());
        tokens.put(Holder.KEY_AS_TOKEN, key.get("key").asText());
        String subscribe = "<e:Subscribe><e:Delivery><e:NotifyTo><a:Address>" + site.sink("/sink")
                + "</a:Address></e:NotifyTo></e:Delivery><e:Filter>/never</e:Filter></e:Subscribe>";
        String manager = Soap.post(
                        site, Site.ADMIN, "/soap/eventing-2011?subscriber=" + name, Soap.envelope("", subscribe))
                .manager();
        return new Target(name, key.get("id").asText(), manager.substring(manager.lastIndexOf('/') + 1));
    }
}
