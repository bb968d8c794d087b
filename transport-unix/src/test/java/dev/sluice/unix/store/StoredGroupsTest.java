package dev.sluice.unix.store;

import dev.sluice.contract.GroupsContract;

class StoredGroupsTest extends GroupsContract implements OnAStore {}
