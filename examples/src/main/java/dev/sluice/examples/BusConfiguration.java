package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Subscription;
import java.time.Duration;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** A hub, a bus and a subscription as Spring beans. Spring closes each before the beans that it was made from. */
@Configuration(proxyBeanMethods = false)
class BusConfiguration {
    @Bean
    Hub hub(@Value("${acme.bus}") String address) {
        return Hub.bind(address);
    }

    @Bean
    Bus bus(Hub hub) {
        return Bus.connect(hub.addresses().get(0));
    }

    @Bean
    DisposableBean jobReturns(Bus bus, Handler jobReturnHandler) {
        Subscription subscription = bus.subscribe("job/*/ret/*", jobReturnHandler);
        return () -> subscription.closeAndWait(Duration.ofSeconds(10));
    }

    static void run(Class<?> handler, String... args) {
        var application = new SpringApplication(BusConfiguration.class, handler);
        application.setKeepAlive(true); // Sluice's threads are daemons, and there is no web server.
        application.run(args);
    }
}
