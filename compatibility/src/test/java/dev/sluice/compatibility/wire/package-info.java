/**
 * Replays the conversations in {@code release/wire}, which were recorded between the release's client and its hub. Each is
 * played twice: its client lines to today's hub, and its hub lines to today's client. The frames are read and written here
 * from docs/protocol.md, with none of the product's code.
 */
package dev.sluice.compatibility.wire;
