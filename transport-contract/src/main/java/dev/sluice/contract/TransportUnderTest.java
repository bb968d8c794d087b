package dev.sluice.contract;

import dev.sluice.Hub;
import dev.sluice.Options;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a suite needs to know about a transport. Tests of a class that implements it may take a {@link Rig}. */
@SuppressWarnings("exports") // Only JUnit ever names the resolver.
@ExtendWith(RigResolver.class)
public interface TransportUnderTest {
    /**
     * An address without settings that nothing is bound to. Clients use it as it is, even before a hub binds it and after
     * another hub takes it over, so it cannot have port 0.
     *
     * @param directory a new, empty and private directory, which is deleted after the test
     */
    String freshAddress(Path directory);

    /**
     * Starts what serves an address, with an empty log. A client of someone else's server starts a real one here, with the
     * limits of the settings {@code logSize} and {@code maxEventSize}, and returns a handle that reads its status and stops
     * it. Such a transport extends {@link ClientContract}.
     */
    default Hub startHub(String address, Options options) {
        return Hub.bind(address, options);
    }

    /** The options that every hub starts from, such as its certificate. A case lays its own settings over them. */
    default Options hubOptions() {
        return Options.defaults();
    }

    /** The options that every client starts from. A case lays its own settings over them. */
    default Options clientOptions() {
        return Options.defaults();
    }
}
