package dev.tamis.engine.saxon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ReadLimits;
import java.lang.ref.WeakReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.trans.XPathException;
import org.junit.jupiter.api.Test;

/** Names that only messages use must not pile up. */
class NamesTest {
    private final SaxonXPath saxon = new SaxonXPath(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);

    private Opaque evaluator(String xpath) {
        return saxon.plan(Definition.of(Language.XPATH, xpath)).evaluator();
    }

    private static String withNewNames(int message, int names) {
        return IntStream.range(0, names)
                .mapToObj(i -> "<n" + message + "_" + i + "/>")
                .collect(Collectors.joining("", "<r>", "<last/></r>"));
    }

    @Test
    void moreNamesThanSaxonCanHoldPassThrough() {
        Opaque evaluator = evaluator("count(/r/last/preceding-sibling::*) = 10000");
        for (int i = 0; i < 110; i++) {
            assertThat(evaluator.holds(new OneMessage(withNewNames(i, 10_000)))).isTrue();
        }
    }

    @Test
    void aFullSandboxIsLetGo() {
        Sandboxes sandboxes = new Sandboxes(ReadLimits.DEFAULT, 1_000);
        WeakReference<Sandbox> first = new WeakReference<>(sandboxes.current());
        new OneMessage(withNewNames(0, 100)).as(sandboxes).document();
        System.gc();
        assertThat(first.get()).isNull();
        assertThat(sandboxes.current().isFull()).isFalse();
    }

    @Test
    void longNamesInQueriesFillASandbox() {
        Sandboxes sandboxes = new Sandboxes(ReadLimits.DEFAULT, 1_000);
        Sandbox first = sandboxes.current();
        first.learnLongNames("/order/line".repeat(1_000));
        assertThat(sandboxes.current()).isSameAs(first);
        first.learnLongNames("/" + "n".repeat(2_000));
        assertThat(sandboxes.current()).isNotSameAs(first);
    }

    @Test
    void aFullTableTakesNoNewUriAndKeepsItsOwn() throws XPathException {
        Definition any = Definition.of(Language.XPATH, "/r");
        NamespaceUri kept = NamespaceTable.compiling(any, () -> NamespaceUri.of("urn:kept"));

        assertThatThrownBy(() -> NamespaceTable.compiling(any, 0, () -> NamespaceUri.of("urn:refused")))
                .hasMessageContaining("over the limit of 0 bytes for all namespace URIs");

        assertThat(NamespaceTable.listed("urn:refused")).isNull();
        assertThat(NamespaceTable.compiling(any, 0, () -> NamespaceUri.of("urn:kept")))
                .isSameAs(kept);
    }

    @Test
    void urisOfMessagesStayOutOfSaxonsTable() {
        Opaque evaluator = evaluator("node-name(/*) = QName(/*/@same, 'r') and QName(/*/@other, 'r') != node-name(/*)");
        assertThat(evaluator.holds(new OneMessage("<r xmlns='urn:once:1' same='urn:once:1' other='urn:once:2'/>")))
                .isTrue();
        assertThat(NamespaceTable.listed("urn:once:1")).isNull();
        assertThat(NamespaceTable.listed("urn:once:2")).isNull();
    }

    @Test
    void aQueryCompiledAfterTheTreeWasBuiltKnowsItsUris() {
        OneMessage message = new OneMessage("<r xmlns='urn:late'/>");
        assertThat(evaluator("/*/..").holds(message)).isTrue();
        assertThat(evaluator("/Q{urn:late}r/..").holds(message)).isTrue();
    }
}
