/** A Spring Boot WebFlux service that publishes what is posted to it, and streams events to browsers. */
@NullMarked
package com.example.dashboard;

import org.jspecify.annotations.NullMarked;
