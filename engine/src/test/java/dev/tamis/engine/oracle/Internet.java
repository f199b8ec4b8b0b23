package dev.tamis.engine.oracle;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** Addresses and networks, by the JDK's parser and by arithmetic on their bits. */
final class Internet {
    private Internet() {}

    static boolean isIn(String value, String network) {
        String[] halves = network.split("/", 2);
        byte[] address = bytes(value);
        byte[] base = bytes(halves[0]);
        if (address.length == 0 || address.length != base.length) {
            return false;
        }
        int written = halves[0].contains(":") ? 128 : 32;
        int free = halves.length == 1 ? 0 : written - Integer.parseInt(halves[1]);
        return free >= 0
                && new BigInteger(1, address).shiftRight(free).equals(new BigInteger(1, base).shiftRight(free));
    }

    /** In brackets it is never taken for a name to look up. A mapped address comes back as its four bytes. */
    private static byte[] bytes(String text) {
        try {
            boolean dotted = text.trim().matches("\\d+(\\.\\d+){3}");
            return InetAddress.getByName("[" + (dotted ? "::ffff:" : "") + text.trim() + "]")
                    .getAddress();
        } catch (UnknownHostException noAddress) {
            return new byte[0];
        }
    }
}
