package com.example.memory;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Transport;
import dev.sluice.client.Client;
import dev.sluice.client.ClientSettings;
import dev.sluice.syntax.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Serves {@code memory:NAME}. */
public final class MemoryTransport implements Transport {
    @Override
    public Set<String> schemes() {
        return Set.of("memory");
    }

    @Override
    public Bus connect(Address address, Options options) {
        String name = checked(address);
        return Client.connect(
                name, ClientSettings.of(address.settings()), options, client -> new MemorySession(name, client));
    }

    @Override
    public Hub bind(List<Address> addresses, Options options) {
        if (addresses.size() > 1 || !options.rules().isEmpty()) {
            throw new SluiceException(Reason.UNSUPPORTED, "a memory: hub has one address and no rules");
        }
        return new MemoryHub(checked(addresses.get(0)), addresses.get(0).settings(), options).open();
    }

    /** Each side accepts the other's settings, so that one address serves both. */
    private static String checked(Address address) {
        var names = new HashSet<>(ClientSettings.names());
        names.addAll(Set.of("logSize", "maxEventSize", "maxHold"));
        address.settings().requireKnown(names);
        return address.toString();
    }
}
