package dev.sluice;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One search for the transport of a scheme. A provider that is broken costs only its own schemes. */
final class Transports {
    /** A fat jar often keeps only one of the service files that have the same name, so our own are also known by name. */
    private static final Map<String, String> OWN = Map.of(
            "unix", "dev.sluice.unix.UnixTransport",
            "tcp", "dev.sluice.tcp.TcpTransport",
            "tls", "dev.sluice.tcp.TcpTransport",
            "salt", "dev.sluice.salt.SaltTransport",
            "nats", "dev.sluice.nats.NatsTransport");

    /** A service loader does not promise to get past an error. */
    private static final int MAX_FAILURES = 100;

    private final String scheme;
    private final Set<String> found = new TreeSet<>();
    private final Set<String> problems = new LinkedHashSet<>();

    private Transports(String scheme) {
        this.scheme = scheme;
    }

    static Transport find(String scheme) {
        var search = new Transports(scheme);
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        ClassLoader own = Transport.class.getClassLoader();
        return search.declaredIn(context)
                .or(() -> search.declaredIn(own))
                .or(() -> search.namedIn(context))
                .or(() -> search.namedIn(own))
                .orElseThrow(search::notFound);
    }

    private Optional<Transport> declaredIn(@Nullable ClassLoader loader) {
        Iterator<Transport> providers =
                ServiceLoader.load(Transport.class, loader).iterator();
        for (int failures = 0; failures < MAX_FAILURES; ) {
            try {
                if (!providers.hasNext()) {
                    break;
                }
                Transport transport = providers.next();
                Set<String> schemes = transport.schemes();
                if (schemes.contains(scheme)) {
                    return Optional.of(transport);
                }
                found.addAll(schemes);
            } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
                failures++;
                note(e);
            }
        }
        return Optional.empty();
    }

    private Optional<Transport> namedIn(@Nullable ClassLoader loader) {
        String name = OWN.get(scheme);
        if (name == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(Class.forName(name, false, loader)
                    .asSubclass(Transport.class)
                    .getConstructor()
                    .newInstance());
        } catch (ClassNotFoundException absent) {
            return Optional.empty();
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            note(e);
            return Optional.empty();
        }
    }

    private void note(Throwable problem) {
        problems.add(Text.escape(problem + (problem.getCause() == null ? "" : " (" + problem.getCause() + ")")));
    }

    private IllegalArgumentException notFound() {
        return new IllegalArgumentException("no transport serves the scheme " + Secrets.quoteName(scheme, found)
                + " (found: " + (found.isEmpty() ? "none" : String.join(", ", found))
                + "); check the address, or add that transport's jar as a dependency"
                + (problems.isEmpty() ? "" : "; these providers could not be loaded: " + String.join("; ", problems)));
    }
}
