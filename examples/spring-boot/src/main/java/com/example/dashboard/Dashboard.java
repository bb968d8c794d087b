package com.example.dashboard;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.StateListener.State;
import dev.sluice.metrics.BusMetrics;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The service's bus, its health and its metrics. Spring closes the bus after the web server and every bean that uses it. */
@SpringBootApplication
public class Dashboard {
    /** Starts the service. */
    public static void main(String[] args) {
        SpringApplication.run(Dashboard.class, args);
    }

    /** It is lazy, so the service starts without its hub. The window is what one browser may have queued here. */
    @Bean
    Bus bus(@Value("${acme.bus}") String address) {
        return Bus.connect(address, Options.defaults().with("lazy", "true").with("window", "256KiB"));
    }

    @Bean
    HealthIndicator busHealthIndicator(Bus bus) {
        return () -> {
            State state = bus.state();
            Health.Builder health = state == State.CONNECTED ? Health.up() : Health.down();
            return health.withDetail("state", state).build();
        };
    }

    @Bean
    BusMetrics busMetrics(Bus bus) {
        return new BusMetrics(bus);
    }
}
