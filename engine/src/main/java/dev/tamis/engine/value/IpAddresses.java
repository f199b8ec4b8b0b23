package dev.tamis.engine.value;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Spells IP addresses in one way: the version, and then every hexadecimal digit. {@code 10.0.0.33} is
 * {@code 40a000021}. So a network is a few prefixes, which the index knows how to find.
 */
public final class IpAddresses {
    /** Stands for text that is no address. */
    public static final String NONE = "";

    private static final int LONGEST = 45;
    private static final int GROUPS = 8;
    private static final int BITS_PER_DIGIT = 4;
    private static final String MAPPED_FROM_IPV4 = "6" + "0".repeat(20) + "ffff";
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern LENGTH = Pattern.compile("\\d{1,3}");

    private IpAddresses() {}

    /** Returns the one spelling of an address, or {@link #NONE}. */
    public static String canonical(String text) {
        if (text.length() > LONGEST) {
            return NONE;
        }
        return unmapped(text.indexOf(':') < 0 ? version4(text) : version6(text));
    }

    /** Also takes what event patterns do not: blanks around it, a dotted end as in {@code ::ffff:10.0.0.7}, and a zone. */
    public static String inFilter(String text) {
        return unmapped(spelled(text));
    }

    /** Returns the prefixes of the addresses in a network such as {@code 10.0.0.0/8}, or one address; none if it is neither. */
    public static List<String> ofNetwork(String text) {
        int slash = text.indexOf('/');
        String address = spelled(slash < 0 ? text : text.substring(0, slash));
        String length = slash < 0 ? Integer.toString(bits(address)) : Texts.trim(text.substring(slash + 1));
        if (address.equals(NONE) || !LENGTH.matcher(length).matches() || Integer.parseInt(length) > bits(address)) {
            return List.of();
        }
        return prefixes(address, Integer.parseInt(length)).stream()
                .map(IpAddresses::unmapped)
                .toList();
    }

    /** Returns the network that a prefix stands for, as {@link #ofNetwork} reads it. */
    public static String toNetwork(String prefix) {
        boolean version4 = prefix.charAt(0) == '4';
        String digits = prefix.substring(1) + "0".repeat(GROUPS * 4);
        StringJoiner address = new StringJoiner(version4 ? "." : ":");
        for (int i = 0; i < (version4 ? 4 : GROUPS); i++) {
            address.add(
                    version4
                            ? Integer.toString(HexFormat.fromHexDigits(digits, 2 * i, 2 * i + 2))
                            : Integer.toHexString(HexFormat.fromHexDigits(digits, 4 * i, 4 * i + 4)));
        }
        return address.toString().replaceFirst("(:0){2,}$", "::") + "/" + bits(prefix);
    }

    static boolean hasPrefix(String address, Set<String> prefixes) {
        for (int length = 1; length <= address.length(); length++) {
            if (prefixes.contains(address.substring(0, length))) {
                return true;
            }
        }
        return false;
    }

    /** Returns how many bits a canonical address has. */
    public static int bits(String address) {
        return (address.length() - 1) * BITS_PER_DIGIT;
    }

    /** Returns the prefixes, eight at most, of the canonical addresses that share this one's first bits. */
    public static List<String> prefixes(String address, int bits) {
        String whole = address.substring(0, 1 + bits / BITS_PER_DIGIT);
        if (bits % BITS_PER_DIGIT == 0) {
            return List.of(whole);
        }
        int count = 1 << (BITS_PER_DIGIT - bits % BITS_PER_DIGIT);
        int first = HexFormat.fromHexDigit(address.charAt(whole.length())) & -count;
        List<String> prefixes = new ArrayList<>(count);
        for (int digit = first; digit < first + count; digit++) {
            prefixes.add(whole + HEX.toLowHexDigit(digit));
        }
        return prefixes;
    }

    private static String unmapped(String address) {
        return address.startsWith(MAPPED_FROM_IPV4) ? "4" + address.substring(MAPPED_FROM_IPV4.length()) : address;
    }

    private static String spelled(String written) {
        String text = Texts.trim(written);
        int zone = text.indexOf('%');
        int end = zone < 0 ? text.length() : zone;
        int lastGroup = text.lastIndexOf(':', end) + 1;
        if (end > LONGEST) {
            return NONE;
        } else if (lastGroup == 0) {
            return version4(text);
        }
        String dotted = version4(text.substring(lastGroup, end));
        return version6(
                dotted.equals(NONE)
                        ? text.substring(0, end)
                        : text.substring(0, lastGroup) + dotted.substring(1, 5) + ":" + dotted.substring(5));
    }

    private static String version4(String text) {
        StringBuilder address = new StringBuilder("4");
        int octet = -1;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : '.';
            if (c == '.' && octet >= 0) {
                address.append(HEX.toHexDigits((byte) octet));
                octet = -1;
            } else {
                octet = Math.max(octet, 0) * 10 + c - '0';
                if (c < '0' || c > '9' || octet > 255) {
                    return NONE;
                }
            }
        }
        return address.length() == 1 + Integer.SIZE / BITS_PER_DIGIT ? address.toString() : NONE;
    }

    private static String version6(String text) {
        int gap = text.indexOf("::");
        List<String> before = groups(gap < 0 ? text : text.substring(0, gap));
        List<String> after = groups(gap < 0 ? "" : text.substring(gap + 2));
        int omitted = GROUPS - before.size() - after.size();
        if (gap < 0 ? omitted != 0 : omitted < 1) {
            return NONE;
        }
        StringBuilder address = new StringBuilder("6");
        return append(before, address) && append(after, address.append("0000".repeat(omitted)))
                ? address.toString()
                : NONE;
    }

    private static List<String> groups(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(":", -1));
    }

    private static boolean append(List<String> groups, StringBuilder address) {
        for (String group : groups) {
            if (group.isEmpty() || group.length() > 4 || !group.chars().allMatch(HexFormat::isHexDigit)) {
                return false;
            }
            address.append(HEX.toHexDigits((short) HexFormat.fromHexDigits(group)));
        }
        return true;
    }
}
