package dev.tamis.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-01T09:30:00Z",
                "2026-03-01t09:30z",
                "2026-03-01 9:30",
                "2026-03-01T093000",
                "2026-03-01 10:30:00,000 +01",
                "2026-03-01T04:30\u221205:00",
                "20260301T203000+1100",
                "20260301T0930Z",
                "20260301T09:30:00",
                "2026/03/01 09:30",
                "2026/3/1 9:30:00 AM",
                "2026.03.01 09:30",
                "2026-Mar-01 09:30:00",
                "2026-03-01, 09:30",
                "20260301 093000",
                "2026-060T09:30Z",
                "2026060T0930Z",
                "2026-W09-7T10:30+01",
                "2026W097T093000Z",
                "2026-03-01T10:30:00+01:00:00",
                "Sun, 01 Mar 2026 10:30:00 CET +0100",
                "2026-03-01T10:30:00+01:00[Europe/Paris]",
                "2026-03-01T10:30[Europe/Paris]",
                "2026-03-01T09:30Z[Europe/Paris][u-ca=hebrew]",
                "2026-03-01 01:30 America/Los_Angeles",
                "2026-03-01 06:30 America/Argentina/Buenos_Aires",
                "2026-03-01 02:30 Etc/GMT+7",
                "2026-03-01 09:30:00 +0000 UTC",
                "2026-03-01 15:00:00 +0530 IST m=+0.001",
                "2026-03-01 12:30:00 +0300 +03",
                "2026-03-01 15:00 UTC+5:30",
                "2026-03-01 18:30 (JST)",
                "Sun, 01 Mar 2026 16:30:00 GMT+7",
                "Sun, 01 Mar 2026 16:30:00 GMT +0700",
                "Sun, 01 Mar 2026 10:30:00 CET",
                "Sun, 01 Mar 2026\r\n 10:30:00 +0100 (CET)",
                "1 mar 26 04:30 est",
                "Sunday, 01-Mar-26 09:30:00 GMT",
                "01/Mar/2026:01:30:00 -0800",
                "March 1st, 2026 at 12:30 p.m. MSK",
                "Mar 1, 2026, 12:30:00\u202FAM AKST",
                "Sun Mar 01 2026 10:30:00 GMT+0100 (Central European Standard Time)",
                "Sun Mar  1 09:30:00 2026",
                "Sun Mar 01 10:30:00 CET 2026",
                "Sun Mar 01 09:30:00 +0000 2026"
            })
    void readsOneMomentHoweverItIsWritten(String text) {
        assertThat(Times.parse(text)).isEqualByComparingTo(Times.millis(Instant.parse("2026-03-01T09:30:00Z")));
        assertThat(Times.hasTimeOfDay(text)).isTrue();
        assertThat(Times.flaw(text)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            2026/03/04;                       2026-03-04T00:00:00Z
            2026-03-04+02:00;                 2026-03-03T22:00:00Z
            2026-07-01 12:00 CET;             2026-07-01T11:00:00Z
            2026-07-01 12:00 Europe/Paris;    2026-07-01T10:00:00Z
            2026-10-25 02:30 Europe/Paris;    2026-10-25T00:30:00Z
            2026-03-01T24:00;                 2026-03-02T00:00:00Z
            """)
    void readsDatesAndSummerTime(String text, Instant instant) {
        assertThat(Times.parse(text)).isEqualByComparingTo(Times.millis(instant));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            01/03/2026;                       ambiguous
            13.03.2026 09:30;                 ambiguous
            26-03-01;                         ambiguous
            2026-03-01 09:30 IST;             ambiguous
            2026-03-01 09:30 Mars/Olympus;    no known zone
            2026-03-01 09:30 +2500;           no known zone
            2026-03-01 09:30 to 10:30;        no known zone
            2026-02-29;                       no day 29
            2026/13/01;                       no month '13'
            1 März 2026;
            2026-03-01 13:30 PM;              no such time of day
            20260301;
            2026-03-01 1234;
            2026-03-011;
            2026-060;
            2026-366T09:30;                   not a leap year
            2026-03-01T09:30.5;               no known zone
            """)
    void leavesUnreadWhatIsAmbiguousOrWrong(String text, String flaw) {
        assertThat(Times.parse(text)).isNull();
        if (flaw == null) {
            assertThat(Times.flaw(text)).isNull();
        } else {
            assertThat(Times.flaw(text)).contains(flaw);
        }
    }
}
