package dev.sluice.contract.nats;

import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks a test class that runs only where {@code nats-server} is installed, and says so on stderr where it is not. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@SuppressWarnings("exports") // Only JUnit ever names the condition.
@ExtendWith(NeedsNatsServer.Condition.class)
public @interface NeedsNatsServer {
    /** Looks for the server. */
    final class Condition implements ExecutionCondition {
        Condition() {}

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (NatsServer.program().isPresent()) {
                return ConditionEvaluationResult.enabled("nats-server is installed");
            }
            String reason =
                    "NOT RUN: " + context.getDisplayName() + " needs nats-server; install it, or set NATS_SERVER";
            System.err.println(reason);
            return ConditionEvaluationResult.disabled(reason);
        }
    }
}
