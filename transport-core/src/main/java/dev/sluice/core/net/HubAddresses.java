package dev.sluice.core.net;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.Transport;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;

/** Checks a hub's addresses against each other, before anything is bound. */
final class HubAddresses {
    private HubAddresses() {}

    /** The settings that belong to the whole hub. Any address may give them, and none may contradict another. */
    static Settings sharedSettings(List<Address> addresses) {
        var shared = new HashMap<String, String>();
        for (Address address : addresses) {
            address.settings().values().forEach((name, value) -> {
                String earlier = (name.equals("io") || name.equals("loops") || HubConfig.NAMES.contains(name))
                        ? shared.put(name, value)
                        : null;
                if (earlier != null && !earlier.equals(value)) {
                    throw new IllegalArgumentException(name + " is " + Secrets.quoteValue(earlier, List.of())
                            + " for one address and " + Secrets.quoteValue(value, List.of())
                            + " for another, but a hub has only one; give it once");
                }
            });
        }
        return new Settings(shared);
    }

    /** A setting from the options may be meant for just one of the addresses, so it need only be known to one. */
    static List<Planned> plan(List<Address> addresses, Options options, Settings shared) {
        var knownToSome = new HashSet<String>();
        addresses.forEach(address -> knownToSome.addAll(transportOf(address).settingNames(address)));
        var plan = new ArrayList<Planned>();
        for (Address given : addresses) {
            SocketTransport transport = transportOf(given);
            var values = new HashMap<>(given.settings().values());
            values.putAll(shared.values());
            values.entrySet()
                    .removeIf(setting -> knownToSome.contains(setting.getKey())
                            && !transport.settingNames(given).contains(setting.getKey())
                            && setting.getValue().equals(options.settings().get(setting.getKey())));
            var address = new Address(given.scheme(), given.location(), new Settings(values));
            transport.checkNames(address);
            plan.add(new Planned(transport, address, new Sockets(address.settings(), transport.defaultBuffer())));
        }
        SocketTransport.checkTls(
                options, plan.stream().anyMatch(planned -> planned.transport.usesTls(planned.address)));
        return plan;
    }

    private static SocketTransport transportOf(Address address) {
        if (Transport.forScheme(address.scheme()) instanceof SocketTransport transport) {
            return transport;
        }
        throw new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                Text.quote(Secrets.redact(address.toString()))
                        + " cannot share a hub with unix:, tcp:// or tls:// addresses");
    }

    record Planned(SocketTransport transport, Address address, Sockets sockets) {}
}
