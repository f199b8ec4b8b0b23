package dev.tamis.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class TenantOptionsTest {
    @Test
    void readsEachOption() {
        assertThat(parse()).isEqualTo(Tenancy.DEFAULT);
        assertThat(parse("--require-scope", "--quotas", "streams=2, evaluated=0", "--publisher-rate", "2k"))
                .isEqualTo(new Tenancy(true, new Quotas(Map.of(Quota.STREAMS, 2, Quota.EVALUATED, 0)), 2_048));
    }

    @Test
    void namesWhatIsWrongWithAQuota() {
        assertThatThrownBy(() -> parse("--quotas", "stream=2")).hasMessageContaining("no quota 'stream'; there are");
        assertThatThrownBy(() -> parse("--quotas", "work=-1")).hasMessageContaining("'work' needs a whole number");
        assertThatThrownBy(() -> parse("--quotas", "work")).hasMessageContaining("as in work=100");
    }

    private static Tenancy parse(String... arguments) {
        return CommandLine.populateCommand(new TenantOptions(), arguments).tenancy();
    }
}
