package dev.sluice.compatibility.api;

import dev.sluice.Bus;
import dev.sluice.contract.BusContract;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Rig;
import dev.sluice.contract.TransportUnderTest;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Describes the API that is on the class path. Run on the release's jars, it writes {@link #FILE}. */
public final class ApiRecorder {
    static final Path FILE = Path.of("release", "api.txt");

    private ApiRecorder() {}

    public static void main(String[] args) throws Exception {
        var types = new ArrayList<>(List.of(BusContract.class, TransportUnderTest.class, Rig.class, Gate.class));
        try (ModuleReader classes = module(Bus.class).open()) {
            for (String file : classes.list().toList()) {
                if (file.endsWith(".class") && !file.endsWith("-info.class")) {
                    types.add(Class.forName(file.replace(".class", "").replace('/', '.')));
                }
            }
        }
        var lines = new TreeSet<String>();
        for (Class<?> type : types) {
            lines.addAll(describe(type));
        }
        Files.write(FILE, lines);
    }

    /** A type's signatures, and the module through which users reach it. */
    static SortedSet<String> describe(Class<?> type) throws URISyntaxException {
        SortedSet<String> lines = Signatures.of(type);
        var module = module(type).descriptor();
        if (!lines.isEmpty()
                && module.exports().stream()
                        .anyMatch(export ->
                                !export.isQualified() && export.source().equals(type.getPackageName()))) {
            lines.add(type.getName() + " is exported by " + module.name());
        }
        return lines;
    }

    private static ModuleReference module(Class<?> type) throws URISyntaxException {
        Path origin =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        return ModuleFinder.of(origin).findAll().iterator().next();
    }
}
