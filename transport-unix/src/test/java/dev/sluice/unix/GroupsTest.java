package dev.sluice.unix;

import dev.sluice.contract.GroupsContract;

class GroupsTest extends GroupsContract implements UnixUnderTest {}
