package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Subscription;
import org.springframework.beans.factory.annotation.Value;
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
    Subscription jobReturns(Bus bus, Handler jobReturnHandler) {
        return bus.subscribe("job/*/ret/*", jobReturnHandler);
    }
}
