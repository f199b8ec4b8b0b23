package dev.tamis.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.tamis");

    /** What each module may use. The engine's public types, in the root package, count as the module "api". */
    private static final Map<String, Set<String>> ARROWS = Map.ofEntries(
            Map.entry(
                    "cli",
                    Set.of("server", "connectors", "cluster", "client", "broker", "toolkit", "engine", "workloads")),
            Map.entry("server", Set.of("broker", "toolkit", "engine", "rmi")),
            Map.entry("connectors", Set.of("broker", "toolkit", "engine", "client")),
            Map.entry("cluster", Set.of("broker", "toolkit", "engine")),
            Map.entry("broker", Set.of("toolkit", "engine")),
            Map.entry("toolkit", Set.of("engine")),
            Map.entry("api", Set.of("engine")),
            Map.entry("engine", Set.of()),
            Map.entry("client", Set.of()),
            Map.entry("testing", Set.of()),
            Map.entry("workloads", Set.of()),
            Map.entry("rmi", Set.of()));

    private static final Set<String> PUBLIC_PACKAGES = Set.of("dev.tamis", "dev.tamis.client", "dev.tamis.rmi");

    @Test
    void modulesDependOneWayAndNeverOnThePublicTypes() {
        assertThat(CLASSES)
                .extracting(ArchitectureTest::module)
                .contains("cli", "engine")
                .isSubsetOf(ARROWS.keySet());
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.tamis"))
                        .filter(use -> !mayUse(module(use.getOriginClass()), module(use.getTargetClass()))))
                .isEmpty();
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theEngineStartsNoThreads() {
        noClasses()
                .that(resideInAnyPackage("dev.tamis", "dev.tamis.engine.."))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.util\\.(Timer|concurrent\\.(Executors|ForkJoin.*|.*PoolExecutor))")
                .orShould()
                .callCodeUnitWhere(
                        describe(
                                "it starts a thread, or borrows one",
                                call -> call.getTarget()
                                        .getFullName()
                                        .matches(
                                                "java\\.lang\\.Thread\\.(<init>|start).*|java\\..*\\.(parallel\\w*|\\w+Async)\\(.*")))
                .check(CLASSES);
    }

    @Test
    void theEngineOpensNoFilesOrSockets() {
        noClasses()
                .that(resideInAnyPackage("dev.tamis", "dev.tamis.engine.."))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\.(File.*|RandomAccessFile)|java\\.nio\\.(file|channels)\\..*"
                        + "|java\\.net\\.(.*Socket|.*Connection|InetAddress|http\\..*)|java\\.lang\\.Process.*")
                .orShould()
                .callCodeUnitWhere(describe(
                        "it opens a URL", call -> call.getTarget().getFullName().startsWith("java.net.URL.open")))
                .check(CLASSES);
    }

    @Test
    void twoPackagesUseSaxon() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.tamis.engine.saxon", "dev.tamis.toolkit.demand")
                .should()
                .dependOnClassesThat(resideInAPackage("net.sf.saxon.."))
                .check(CLASSES);
    }

    /** Reads the sources, since a class file has no comments. */
    @Test
    void everyPackageSaysWhetherItIsInternal() throws IOException {
        for (String name : CLASSES.stream().map(JavaClass::getPackageName).collect(Collectors.toSet())) {
            String module = module(name).replace("api", "engine");
            Path info = Path.of("..", module, "src/main/java", name.replace('.', '/'), "package-info.java");
            assertThat(info).exists();
            String text = Files.readString(info);
            assertThat(text).as(name).contains("@NullMarked");
            assertThat(text.contains("Internal.")).as(name + " is internal").isEqualTo(!PUBLIC_PACKAGES.contains(name));
        }
    }

    private static boolean mayUse(String user, String used) {
        return user.equals(used) || ARROWS.get(user).contains(used);
    }

    private static String module(JavaClass type) {
        return module(type.getPackageName());
    }

    private static String module(String packageName) {
        return packageName.equals("dev.tamis") ? "api" : packageName.split("\\.")[2];
    }
}
