package dev.sluice;

/** What a subscription receives: an event, or a gap where events were lost. */
public sealed interface Delivery permits Event, Gap {}
