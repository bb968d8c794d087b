package dev.sluice.unix.store;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.GroupsContract;
import java.nio.file.Path;

/** The contract for groups, on a hub whose store is as large as the case wants its log. */
class StoredGroupsTest extends GroupsContract {
    @Override
    public String freshAddress(Path directory) {
        return "unix:" + directory.resolve("bus");
    }

    @Override
    public Hub startHub(String address, Options options) {
        String size = options.settings().getOrDefault("logSize", "64MiB");
        return Hub.bind(
                address,
                options.with("store", address.substring("unix:".length()) + "-store")
                        .with("storeSize", size));
    }
}
