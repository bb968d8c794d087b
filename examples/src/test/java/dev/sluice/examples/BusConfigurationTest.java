package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.Hub;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;

class BusConfigurationTest {
    static class Returns implements Handler {
        final CompletableFuture<String> first = new CompletableFuture<>();

        @Override
        public void onEvent(Event event) {
            first.complete(event.tag());
        }
    }

    @Test
    void eventsReachTheHandlerBeanAndClosingTheContextFreesTheAddress(@TempDir Path directory) throws Exception {
        String address = "unix:" + directory.resolve("bus");
        String[] args = {
            "--acme.bus=" + address, "--spring.main.banner-mode=off", "--spring.main.log-startup-info=false"
        };

        try (var context = SpringApplication.run(new Class<?>[] {BusConfiguration.class, Returns.class}, args)) {
            context.getBean(Bus.class).publish("job/42/ret/web1", Map.of());
            assertThat(context.getBean(Returns.class).first.get()).isEqualTo("job/42/ret/web1");
        }

        try (Hub next = Hub.bind(address)) {
            assertThat(next.addresses()).containsExactly(address);
        }
    }
}
