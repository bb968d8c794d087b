package dev.sluice.bench.race;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entrant running one benchmark: its JVM of the moment, and what its measured turns have answered. The race's
 * thread owns it.
 */
final class Lane implements AutoCloseable {
    private final Workload workload;
    private final Entrant entrant;
    private final Pace pace;
    private final Resources resources = new Resources();
    private final List<String> answers = new ArrayList<>();
    private final StringBuilder history = new StringBuilder();
    private @Nullable Child jvm;
    private @Nullable String failure;

    Lane(Workload workload, Entrant entrant, Pace pace) {
        this.workload = workload;
        this.entrant = entrant;
        this.pace = pace;
    }

    /** Runs a turn, in a new JVM for the first round. A lane that has failed sits out. */
    void takeTurn(int round) throws InterruptedException {
        if (failure != null) {
            return;
        }
        boolean measured = round >= pace.warmupRounds();
        try {
            if (jvm == null) {
                jvm = entrant.jvm()
                        .start(resources, entrant.name(), Turns.class, Turns.arguments(workload, entrant, pace));
            }
            String answer = jvm.ask("go", pace.deadline().plus(measured ? pace.turn() : pace.warmupTurn()));
            String figure = Table.figure(Turns.figureIn(answer, workload.figure()));
            history.append(measured ? " " + figure : " (" + figure + ")");
            if (measured) {
                answers.add(answer);
            }
            if (round == pace.warmupRounds() + pace.rounds() - 1) {
                jvm.awaitSuccess();
                close();
            }
        } catch (IOException e) {
            failure = e.getMessage();
            close();
        }
    }

    /** Why the lane stopped, naming the entrant. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Each turn's figure, with the warm-up in brackets, so that one sees whether it was long enough. */
    String history() {
        return "  " + entrant.name() + ":" + history + (failure == null ? "" : " FAILED " + failure);
    }

    Row row(Workload wanted) {
        List<Double> figures = answers.stream()
                .map(answer -> Turns.figureIn(answer, wanted.figure()))
                .toList();
        return Row.of(wanted.name(), entrant.name(), figures, wanted.unit());
    }

    @Override
    public void close() {
        jvm = null;
        resources.close();
    }
}
