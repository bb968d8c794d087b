package dev.sluice.unix;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.BusContract;
import java.util.UUID;
import org.junit.jupiter.api.Tag;

/**
 * The portable contract on a hub with a store. The contract expects a new hub to start empty and {@code logSize} to bound
 * what is kept, so each hub gets a new store of that size. The package {@code store} tests what a store adds.
 */
@Tag("long")
class StoreContractTest extends BusContract implements UnixUnderTest {
    @Override
    public Hub startHub(String address, Options options) {
        String store = UnixUnderTest.directoryOf(address)
                .resolve("store-" + UUID.randomUUID())
                .toString();
        String size = options.settings().getOrDefault("logSize", "64MiB");
        return Hub.bind(address, options.with("store", store).with("storeSize", size));
    }
}
