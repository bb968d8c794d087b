package dev.sluice;

import dev.sluice.syntax.Address;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Serves the addresses of some schemes. {@link ServiceLoader} finds it, so it needs a public constructor without
 * parameters, which should do no work.
 */
public interface Transport {
    /**
     * Finds the transport for a scheme, through the thread's context class loader and then Sluice's own. A provider
     * that cannot be loaded is passed over, and named in the error if no other serves the scheme.
     *
     * @throws IllegalArgumentException if there is none
     */
    static Transport forScheme(String scheme) {
        return Transports.find(scheme);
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
