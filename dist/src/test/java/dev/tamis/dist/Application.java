package dev.tamis.dist;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways in which an application may hold the libraries. Its older ones are Saxon 12.5 and Jackson 2.15.4. */
enum Application {
    CLASS_PATH,
    CLASS_PATH_BESIDE_OLDER_LIBRARIES,
    MODULE_PATH,
    MODULE_PATH_BESIDE_OLDER_LIBRARIES;

    static Path engine(String classifier) {
        return Path.of("../library/target/tamis-engine-" + System.getProperty("tamis.version") + classifier + ".jar");
    }

    boolean hasOlderLibraries() {
        return name().endsWith("OLDER_LIBRARIES");
    }

    /** Runs a class of the example with the jars that Maven gave it, but for those that the application has itself. */
    ProcessBuilder example(String name) throws IOException {
        List<String> path = hostsJars();
        path.add("target/example/target/classes");
        jars("target/example/target/dependency").stream()
                .filter(jar -> !(hasOlderLibraries() && jar.contains("jackson-core")))
                .forEach(path::add);
        return isModular()
                ? java("-p", join(path), "-m", "example/example." + name)
                : java("-cp", join(path), "example." + name);
    }

    /** Runs {@link Guest} with one build of the engine. */
    ProcessBuilder guest(String classifier) throws IOException {
        List<String> path = hostsJars();
        path.add(engine(classifier).toString());
        String classes = "target/test-classes";
        return isModular()
                ? java("-p", join(path), "--add-modules=dev.tamis", "-cp", classes, Guest.class.getName())
                : java("-cp", join(List.of(join(path), classes)), Guest.class.getName());
    }

    private boolean isModular() {
        return name().startsWith("MODULE_PATH");
    }

    private List<String> hostsJars() throws IOException {
        return new ArrayList<>(hasOlderLibraries() ? jars("target/host") : List.of());
    }

    private static List<String> jars(String folder) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.map(Path::toString).toList();
        }
    }

    private static String join(List<String> path) {
        return String.join(File.pathSeparator, path);
    }

    private static ProcessBuilder java(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
        builder.command().addAll(List.of(arguments));
        return builder.redirectError(ProcessBuilder.Redirect.INHERIT);
    }
}
