package com.example.memory;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Transport;
import dev.sluice.syntax.Address;
import java.util.List;
import java.util.Set;

/** Serves {@code memory:NAME}, a bus within one JVM. */
public final class MemoryTransport implements Transport {
    @Override
    public Set<String> schemes() {
        return Set.of("memory");
    }

    @Override
    public Bus connect(Address address, Options options) {
        return new MemoryBus(Place.at(address), Config.of(address.settings()), options).open();
    }

    @Override
    public Hub bind(List<Address> addresses, Options options) {
        if (addresses.size() > 1 || !options.rules().isEmpty()) {
            throw new SluiceException(Reason.UNSUPPORTED, "a memory: hub has one address and no rules");
        }
        Address address = addresses.get(0);
        return new MemoryHub(Place.at(address), Config.of(address.settings()), options).open();
    }
}
