package dev.sluice.client;

/**
 * A bridge's request to hold its name at the target. A running bridge claims again whenever a step has failed.
 *
 * @param holder a random number that stands for this run of the bridge
 * @param generation what its last claim was granted, or zero for its first
 */
public record BridgeClaim(String name, long holder, long generation) {}
