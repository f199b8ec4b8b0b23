package dev.tamis.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers, and maps them to doubles that the index can compare without losing exactness.
 *
 * <p>Call a decimal <em>short</em> if it has at most 15 digits. Short decimals have distinct doubles, at least four
 * ulps apart. The {@linkplain #key key} of a short decimal is its double. The key of any other is its double too,
 * unless that belongs to a short decimal: then it steps one ulp to the side on which it really lies. So keys never
 * decrease as numbers grow, and <em>any</em> number compares with a short one exactly as their keys do.
 */
public final class Decimals {
    private static final int SHORT_DIGITS = 15;
    private static final MathContext SHORT = new MathContext(SHORT_DIGITS);
    private static final int SHORT_EXPONENT = 290;
    /** Leaves room for products and quotients within {@link BigDecimal}'s 32-bit scale. */
    private static final int MAX_SCALE = 1_000_000_000;

    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private static final BigInteger[] POWERS_OF_FIVE = Stream.iterate(
                    BigInteger.ONE, power -> power.multiply(BigInteger.valueOf(5)))
            .limit(64)
            .toArray(BigInteger[]::new);

    private Decimals() {}

    /** Returns the number that the text spells, blanks around it aside, or null. */
    public static @Nullable BigDecimal parse(String text, int maxLength) {
        BigDecimal plain = text.length() > maxLength ? null : parsePlain(text);
        if (plain != null) {
            return plain;
        }
        String number = Texts.trim(text);
        if (number.length() > maxLength || !isNumeral(number)) {
            return null;
        }
        try {
            BigDecimal parsed = new BigDecimal(number);
            return isInRange(parsed) ? parsed : null;
        } catch (NumberFormatException exponentOverflow) {
            return null;
        }
    }

    public static boolean isShort(BigDecimal number) {
        int digits = number.precision();
        return (digits <= SHORT_DIGITS || number.stripTrailingZeros().precision() <= SHORT_DIGITS)
                && (Math.abs(digits - number.scale()) <= SHORT_EXPONENT || number.signum() == 0);
    }

    public static double key(BigDecimal number) {
        boolean manyDigits = number.precision() > SHORT_DIGITS;
        double nearest = (manyDigits ? nearestToLong(number) : number.doubleValue()) + 0.0;
        if ((manyDigits && belongsToNoShort(Math.abs(nearest))) || isShort(number)) {
            return nearest;
        }
        if (nearest == 0) {
            return number.signum() * Double.MIN_VALUE;
        }
        BigDecimal neighbour = number.round(SHORT);
        if (!isShort(neighbour) || neighbour.doubleValue() != nearest) {
            return nearest;
        }
        return number.compareTo(neighbour) > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
    }

    /** Does what {@link BigDecimal#doubleValue} does, which in Java 17 prints such a number and parses it again. */
    private static double nearestToLong(BigDecimal number) {
        if (number.scale() <= 0
                || number.scale() >= POWERS_OF_FIVE.length
                || number.precision() > POWERS_OF_FIVE.length) {
            return number.doubleValue();
        }
        BigInteger digits = number.unscaledValue().abs();
        BigInteger divisor = POWERS_OF_FIVE[number.scale()];
        // The quotient has 61 or 62 bits. Its last one is set if anything was cut off, so that it rounds as the whole
        // would.
        int shift = 61 + divisor.bitLength() - digits.bitLength();
        BigInteger[] parts =
                digits.shiftLeft(Math.max(0, shift)).divideAndRemainder(divisor.shiftLeft(Math.max(0, -shift)));
        long bits = parts[0].longValue() | parts[1].signum();
        return number.signum() * Math.scalb((double) bits, -shift - number.scale());
    }

    /** Returns true only if no short decimal has this double, which spares most long ones the search for their neighbour. */
    private static boolean belongsToNoShort(double size) {
        if (!(size > 1e-8 && size < 1e14)) {
            return false;
        }
        double power = POWERS_OF_TEN[SHORT_DIGITS - 1 - (int) Math.floor(Math.log10(size))];
        double digits = Math.rint(size * power);
        return digits > 1e14 && digits < 1e15 && digits / power != size;
    }

    /** Returns the double of a short number written with no exponent or blanks, and NaN for any other text. */
    static double plain(String text) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        int point = -1;
        long digits = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && point < 0) {
                point = i;
            } else {
                return Double.NaN;
            }
        }
        int count = length - start - (point < 0 ? 0 : 1);
        if (count == 0 || count > SHORT_DIGITS) {
            return Double.NaN;
        }
        // Both operands are exact, so the quotient is correctly rounded.
        return (double) (start == 0 ? digits : -digits) / POWERS_OF_TEN[point < 0 ? 0 : length - 1 - point];
    }

    /** Reads the few unsigned digits, perhaps with a point, that nearly every number is. */
    private static @Nullable BigDecimal parsePlain(String text) {
        int point = -1;
        long digits = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9' && i < SHORT_DIGITS) {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && point < 0 && i > 0) {
                point = i;
            } else {
                return null;
            }
        }
        return text.isEmpty() ? null : BigDecimal.valueOf(digits, point < 0 ? 0 : text.length() - 1 - point);
    }

    static boolean isInRange(BigDecimal number) {
        return number.scale() > -MAX_SCALE && number.scale() < MAX_SCALE;
    }

    /** Returns whether the text is an optional sign, digits with an optional point, and an optional exponent. */
    public static boolean isNumeral(String text) {
        int start = afterSign(text, 0);
        int at = afterDigits(text, start);
        int digits = at - start;
        if (text.startsWith(".", at)) {
            int fraction = at + 1;
            at = afterDigits(text, fraction);
            digits += at - fraction;
        }
        if (text.startsWith("e", at) || text.startsWith("E", at)) {
            int exponent = afterSign(text, at + 1);
            at = afterDigits(text, exponent);
            if (at == exponent) {
                return false;
            }
        }
        return digits > 0 && at == text.length();
    }

    private static int afterSign(String text, int at) {
        return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
    }

    private static int afterDigits(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
