package dev.tamis.connectors.outbound;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal;
import io.netty.util.NetUtil;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which proxy a URL is to be requested through: by Java's properties if they name one, or else by the environment. */
public record Proxies(Map<String, String> environment, Properties properties) {
    public static final Proxies NONE = new Proxies(Map.of(), new Properties());

    private static final Pattern SETTING = Pattern.compile("(?i)(?:http://)?(?:([^:/]*)(?::(.*))?@)?([^/@]+)/?");

    /** An HTTP proxy, with the credentials for it if it has any. */
    record Proxy(String host, int port, @Nullable String user, String password) {}

    public static Proxies ofThisProcess() {
        return new Proxies(System.getenv(), System.getProperties());
    }

    /** Throws if the setting is malformed: to go round the proxy is not what the operator asked for. */
    Optional<Proxy> of(HttpUrl url) {
        String scheme = url.secure() ? "https" : "http";
        String host = properties.getProperty(scheme + ".proxyHost", "").strip();
        if (!host.isEmpty()) {
            String port = properties.getProperty(scheme + ".proxyPort", url.secure() ? "443" : "80");
            String address = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
            return isNonProxyHost(url.host())
                    ? Optional.empty()
                    : Optional.of(read(scheme + ".proxyHost", address + ":" + port));
        }
        String setting = variable(scheme + "_proxy");
        return setting.isEmpty()
                        || Stream.of(variable("no_proxy").split("[,\\s]+")).anyMatch(one -> exempts(one, url))
                ? Optional.empty()
                : Optional.of(read(scheme.toUpperCase(Locale.ROOT) + "_PROXY", setting));
    }

    private String variable(String name) {
        return environment
                .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
                .strip();
    }

    private boolean isNonProxyHost(String host) {
        return Stream.of(properties.getProperty("http.nonProxyHosts", "").split("\\|"))
                .map(glob -> Stream.of(glob.strip().split("\\*", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*", "(?i)", "")))
                .anyMatch(host::matches);
    }

    /** An entry of NO_PROXY is {@code *}, an address or a block, or a domain with all under it; it may have a port. */
    private static boolean exempts(String entry, HttpUrl url) {
        String place = entry.replaceFirst("^(\\[.*]|[^:]*):" + url.port() + "$", "$1");
        byte[] address = NetUtil.createByteArrayFromIpAddressString(url.host());
        if (address != null && !place.equals("*")) {
            return Network.parse(place).filter(block -> block.contains(address)).isPresent();
        }
        String domain = Targets.canonical(place.replaceFirst("^\\*?\\.", ""));
        return place.equals("*") || ("." + Targets.canonical(url.host())).endsWith("." + domain);
    }

    /** The complaint does not repeat the setting, which may hold a password: subscribers see it. */
    private static Proxy read(String name, String setting) {
        Matcher parts = SETTING.matcher(setting);
        String complaint = "the broker's " + name + " must name a proxy as in http://USER:PASSWORD@HOST:PORT";
        if (!parts.matches() || setting.matches("(?i)(?!http:)\\w+://.*")) {
            throw new IllegalArgumentException(complaint);
        }
        try {
            HttpUrl url = HttpUrl.parse(name, "http://" + parts.group(3));
            String user = parts.group(1) == null ? null : decode(parts.group(1));
            return new Proxy(url.host(), url.port(), user, parts.group(2) == null ? "" : decode(parts.group(2)));
        } catch (Refusal | IllegalArgumentException malformed) {
            throw new IllegalArgumentException(complaint);
        }
    }

    private static String decode(String escaped) {
        return URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
