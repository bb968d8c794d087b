package com.example.memory;

import dev.sluice.contract.BusContract;
import java.nio.file.Path;
import java.util.UUID;

class MemoryContractTest extends BusContract {
    @Override
    public String freshAddress(Path directory) {
        return "memory:" + UUID.randomUUID();
    }
}
