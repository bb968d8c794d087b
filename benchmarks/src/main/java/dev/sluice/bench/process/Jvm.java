package dev.sluice.bench.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How to start a child JVM on this one's class path.
 *
 * @param home the JDK
 * @param flags its flags, of which the last of a kind counts
 */
public record Jvm(Path home, List<String> flags) {
    private static final String HUB_FLAGS = "sluice.bench.hubFlags";

    /** This JDK, with no flags. */
    public static Jvm plain() {
        return new Jvm(Path.of(System.getProperty("java.home")), List.of());
    }

    /** This JDK, with the flags that this JVM was told to give its hubs. */
    public static Jvm forHub() {
        return plain().with(System.getProperty(HUB_FLAGS, ""));
    }

    /** Adds flags, separated by spaces. */
    public Jvm with(String more) {
        return append(Pattern.compile("\\s+").splitAsStream(more).filter(flag -> !flag.isEmpty()));
    }

    /** Tells the JVM which flags, separated by spaces, to give the hubs that it starts. */
    public Jvm withHubFlags(String hubFlags) {
        return append(Stream.of("-D" + HUB_FLAGS + "=" + hubFlags));
    }

    /** Sets another class path. */
    public Jvm withClassPath(String classPath) {
        return append(Stream.of("-cp", classPath));
    }

    /** Starts a class whose main method calls {@link Parent#serve}. */
    public Child start(Resources owner, String name, Class<?> main, List<String> arguments) throws IOException {
        var command = new ArrayList<String>();
        command.add(home.resolve("bin/java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(arguments);
        return new Child(owner, name, command, Parent.MARK);
    }

    private Jvm append(Stream<String> more) {
        return new Jvm(home, Stream.concat(flags.stream(), more).toList());
    }
}
