package dev.sluice.core.wire;

import java.util.Locale;

/** Which of a client's two connections. Both are named from the hub's side. */
public enum Role {
    /** Events travel to the hub. */
    PULL(1),
    /** Events travel from the hub. */
    PUB(2);

    final int code;

    Role(int code) {
        this.code = code;
    }

    static Role of(int code) {
        for (Role role : values()) {
            if (role.code == code) {
                return role;
            }
        }
        throw Wire.violation("role " + code + " is neither 1 (pull) nor 2 (pub)");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
