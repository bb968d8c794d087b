package dev.sluice.contract;

/** What a transport with {@link dev.sluice.Capability#GROUPS} promises. Extend it as you do {@link BusContract}. */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class GroupsContract implements TransportUnderTest, GroupSharingCases, GroupFailureCases {
    /** For a transport's test. */
    protected GroupsContract() {}
}
