package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.io.Loop;

/** The parts of the writer side that every subscription works with. */
record Parts(
        Loop loop,
        EventLog log,
        History history,
        Scheduler scheduler,
        Router router,
        CatchUp catchUp,
        StoreReads reads,
        Pacing pacing) {}
