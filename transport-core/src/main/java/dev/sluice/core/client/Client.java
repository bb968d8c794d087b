package dev.sluice.core.client;

import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.RateLimitedLog;

/**
 * What a session has to work with.
 *
 * @param reader the loop of the connection on which events arrive
 * @param writer the loop of the connection on which they leave
 * @param notices the log, for lines about the connection
 */
public record Client(
        ClientConfig config, Loop reader, Loop writer, Outbox outbox, Announcer announcer, RateLimitedLog notices) {}
