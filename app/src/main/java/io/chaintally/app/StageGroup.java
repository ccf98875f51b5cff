package io.chaintally.app;

import io.chaintally.schemas.LoopService;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The stages that one process runs for one network. They start, fail and stop together. */
final class StageGroup extends LoopService {
  private final Map<Stage, Supervisor<?>> stages;

  StageGroup(Map<Stage, Supervisor<?>> stages) {
    this.stages = stages;
  }

  Map<Stage, Supervisor<?>> stages() {
    return stages;
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    CompletableFuture<?>[] failures =
        stages.values().stream().map(Supervisor::start).toArray(CompletableFuture<?>[]::new);
    throw new ExecutionException((Throwable) CompletableFuture.anyOf(failures).get());
  }

  @Override
  protected void shutDown() {
    stages.values().forEach(Supervisor::stopAsync);
    stages.values().forEach(Supervisor::stop);
  }
}
