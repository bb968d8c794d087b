package dev.sluice.unix.store;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.TransportUnderTest;
import java.nio.file.Path;

/** A suite's hooks for {@code unix:} with a store, which each later hub at the same address opens again. */
interface OnAStore extends TransportUnderTest {
    @Override
    default String freshAddress(Path directory) {
        return "unix:" + directory.resolve("bus");
    }

    @Override
    default Hub startHub(String address, Options options) {
        String store = address.substring("unix:".length()) + "-store";
        String size = options.settings().getOrDefault("logSize", "64MiB");
        return Hub.bind(address, options.with("store", store).with("storeSize", size));
    }
}
