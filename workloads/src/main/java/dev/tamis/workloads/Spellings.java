package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Subscribers to bank statements who all spell one kind of condition in one way, each with a value of their own. The
 * twin says the same in the form that the index handles best.
 */
public final class Spellings implements Twinned {
    /** What a subscriber's value is, and so which few messages it matches. */
    private enum Kind {
        AMOUNT,
        DAY,
        WORD,
        ACCOUNT
    }

    /**
     * A way to write a condition. In both texts {@code #} stands for the value, and in the twin of a date {@code @} for
     * its number. A text with {@code $v} reads the value from its subscriber's context.
     */
    private record Spelling(String name, Kind kind, String text, String twin) {}

    private static final String OVER = "//Amt[. > #]";
    private static final String AFTER = "//Day[. > @]";
    private static final String HOLDS = "//Info[contains(., '#')]";
    private static final String WHERE = "let $e := //Ntry[Amt > #] where $e return ";

    private static final List<Spelling> ALL = List.of(
            new Spelling("xs:decimal", Kind.AMOUNT, "//Amt[xs:decimal(.) > #]", OVER),
            new Spelling("number", Kind.AMOUNT, "//Amt[number(.) > #]", OVER),
            new Spelling("xs:double", Kind.AMOUNT, "//Amt[xs:double(.) > #]", OVER),
            new Spelling("xs:integer", Kind.AMOUNT, "//Amt[xs:integer(.) > #]", OVER),
            new Spelling("xs:date", Kind.DAY, "//Dt[xs:date(.) > xs:date('#')]", AFTER),
            new Spelling("xs:dateTime", Kind.DAY, "//DtTm[xs:dateTime(.) > xs:dateTime('#T12:00:00Z')]", AFTER),
            new Spelling("lower-case", Kind.WORD, "//Info[contains(lower-case(.), '#')]", HOLDS),
            new Spelling("matches", Kind.WORD, "//Info[matches(., '#', 'i')]", HOLDS),
            new Spelling("contains", Kind.WORD, "//Info[contains(., $v)]", HOLDS),
            new Spelling("starts-with", Kind.WORD, "//Info[starts-with(., $v)]", "//Info[starts-with(., '#')]"),
            new Spelling(
                    "normalize-space",
                    Kind.ACCOUNT,
                    "//Acct[normalize-space(IBAN) = $v]",
                    "//Acct[normalize-space(IBAN) = '#']"),
            new Spelling(
                    "every",
                    Kind.ACCOUNT,
                    "every $e in //Ntry satisfies $e/Cdtr = $v",
                    "every $e in //Ntry satisfies $e/Cdtr = '#'"),
            new Spelling(
                    "let-if",
                    Kind.AMOUNT,
                    "let $e := //Ntry[Amt > #] return if ($e) then <sum>{sum($e/Amt)}</sum> else ()",
                    WHERE + "<sum>{sum($e/Amt)}</sum>"),
            new Spelling("if", Kind.AMOUNT, "if (//Ntry[Amt > #]) then //IBAN else ()", WHERE + "//IBAN"));

    private static final int ENTRIES = 4;
    private static final int USUAL_AMOUNT = 1_000;
    private static final int USUAL_DAYS = 30;
    private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);

    /** About so many subscribers match a statement, however many there are. */
    private static final int MATCHES = 10;

    private final long seed;
    private final int size;
    private final Spelling spelling;

    Spellings(long seed, Scale scale) {
        this(seed, scale.count(20_000), ALL.get(0));
    }

    private Spellings(long seed, int size, Spelling spelling) {
        this.seed = seed;
        this.size = size;
        this.spelling = spelling;
    }

    /** Returns this workload in each spelling, of which it has the first itself. */
    public List<Spellings> each() {
        return ALL.stream().map(other -> new Spellings(seed, size, other)).toList();
    }

    public String name() {
        return spelling.name();
    }

    @Override
    public Syntax syntax() {
        return spelling.twin().startsWith("let ") ? Syntax.XQUERY : Syntax.XPATH;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String condition(int number) {
        return spelling.text().replace("#", value(number));
    }

    /** Returns the context of a subscription's subscriber, who has no other. */
    public Map<String, Object> context(int number) {
        return spelling.text().contains("$v") ? Map.of("v", value(number)) : Map.of();
    }

    @Override
    public String twinCondition(int number) {
        String value = value(number);
        return spelling.twin().replace("#", value).replace("@", value.replace("-", ""));
    }

    @Override
    public byte[] message(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        String account = account(random.nextInt(choices(1)));
        StringBuilder xml = new StringBuilder("<Stmt><Id>%d</Id><Acct><IBAN> %s </IBAN><Ccy>EUR</Ccy></Acct>"
                .formatted(number, account(random.nextInt(choices(1)))));
        for (int i = 0; i < ENTRIES; i++) {
            LocalDate day = FIRST_DAY.plusDays(random.nextInt(USUAL_DAYS));
            xml.append(String.format(
                    Locale.ROOT,
                    "<Ntry><Amt Ccy=\"EUR\">%d</Amt><Sts>BOOK</Sts><Dt>%s</Dt><DtTm>%2$sT12:00:00Z</DtTm><Day>%s</Day>"
                            + "<Cdtr>%s</Cdtr><Info>%s Invoice %d of the Month</Info></Ntry>",
                    random.nextInt(USUAL_AMOUNT),
                    day,
                    day.toString().replace("-", ""),
                    random.nextInt(8) == 0 ? account(random.nextInt(choices(1))) : account,
                    word(random.nextInt(choices(ENTRIES))),
                    random.nextInt(100_000)));
        }
        return xml.append("</Stmt>").toString().getBytes(UTF_8);
    }

    private String value(int number) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        return switch (spelling.kind()) {
            case AMOUNT -> Long.toString(random.nextLong((long) USUAL_AMOUNT * choices(1)));
            case DAY ->
                FIRST_DAY
                        .plusDays(random.nextLong(Math.min(2_000_000L, (long) USUAL_DAYS * choices(1))))
                        .toString();
            case WORD -> word(random.nextInt(choices(ENTRIES)));
            case ACCOUNT -> account(random.nextInt(choices(1)));
        };
    }

    /** Returns among how many values subscribers choose, if a statement has that many of them. */
    private int choices(int inStatement) {
        return Math.max(1, size * inStatement / MATCHES);
    }

    private static String word(int number) {
        return "ref" + Integer.toString(number + 36 * 36 * 36 * 36, 36) + "x";
    }

    private static String account(int number) {
        return String.format(Locale.ROOT, "DE89370400440%09d", number);
    }
}
