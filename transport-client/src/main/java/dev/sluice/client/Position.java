package dev.sluice.client;

/**
 * A place in a hub's log. Its transport chooses the numbers, and {@linkplain Session#cursor spells it} as a cursor.
 *
 * @param epoch which log it is, such as one run of a hub
 * @param offset how far into that log it is; later places have larger offsets
 */
public record Position(long epoch, long offset) {
    /** No place. Its cursor is empty. */
    public static final Position NONE = new Position(0, 0);
}
