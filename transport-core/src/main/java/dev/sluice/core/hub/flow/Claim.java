package dev.sluice.core.hub.flow;

/**
 * The right to append past the floods' limit.
 *
 * @param pressure which of the limits applies instead; zero for no right at all
 * @param bytes how much it covers. An event that starts within that passes whole
 */
public record Claim(int pressure, long bytes) {
    /** No right. */
    public static final Claim NONE = new Claim(0, 0);
}
