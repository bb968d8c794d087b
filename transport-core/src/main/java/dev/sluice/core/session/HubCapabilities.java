package dev.sluice.core.session;

import dev.sluice.Capability;
import dev.sluice.SluiceException;
import dev.sluice.core.wire.Features;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What a bus can do with a hub that has certain features. */
final class HubCapabilities {
    private HubCapabilities() {}

    static Set<Capability> of(long features) {
        Set<Capability> capabilities = EnumSet.of(Capability.RETRY_WHEN_REFUSED);
        if (Features.has(features, Features.HEADERS)) {
            capabilities.add(Capability.HEADERS);
        }
        if (Features.has(features, Features.REQUESTS)) {
            capabilities.add(Capability.REQUESTS);
        }
        if (Features.has(features, Features.PRESENCE)) {
            capabilities.add(Capability.PRESENCE);
        }
        if (Features.has(features, Features.BRIDGES)) {
            capabilities.add(Capability.BRIDGES);
        }
        if (Features.has(features, Features.GROUPS)) {
            capabilities.add(Capability.GROUPS);
        }
        return capabilities;
    }

    static SluiceException missing(Capability capability) {
        return Features.missing(capability.name().toLowerCase(Locale.ROOT));
    }
}
