package dev.sluice;

import dev.sluice.syntax.Address;
import dev.sluice.syntax.Text;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/**
 * Serves the addresses of some schemes. {@link ServiceLoader} finds it, so it needs a public constructor without
 * parameters, which should do no work.
 */
public interface Transport {
    /**
     * Finds the transport for a scheme, through the thread's context class loader and then Sluice's own.
     *
     * @throws IllegalArgumentException if there is none
     */
    static Transport forScheme(String scheme) {
        var known = new TreeSet<String>();
        for (ServiceLoader<Transport> loader : List.of(
                ServiceLoader.load(Transport.class),
                ServiceLoader.load(Transport.class, Transport.class.getClassLoader()))) {
            for (Transport transport : loader) {
                if (transport.schemes().contains(scheme)) {
                    return transport;
                }
                known.addAll(transport.schemes());
            }
        }
        throw new IllegalArgumentException("no transport serves the scheme " + Text.quote(scheme) + " (found: "
                + (known.isEmpty() ? "none" : String.join(", ", known))
                + "); check the address, or add that transport's jar as a dependency");
    }

    /** The schemes that it serves, in lower case and without the colon. */
    Set<String> schemes();

    /** Does what {@link Bus#connect(String, Options)} promises. The address holds the options' settings too. */
    Bus connect(Address address, Options options);

    /**
     * Does what {@link Hub#bind(List, Options)} promises. The first address has one of this transport's schemes; it
     * refuses any of the others that it cannot serve from the same hub.
     */
    Hub bind(List<Address> addresses, Options options);
}
