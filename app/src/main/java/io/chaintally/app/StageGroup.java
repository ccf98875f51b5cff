package io.chaintally.app;

import io.chaintally.schemas.LoopService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The stages that one process runs for one network. They start, fail and stop together. */
final class StageGroup extends LoopService {
  private final Map<Stage, Supervisor<?>> stages;
  private final List<Supervisor<?>> helpers;

  /**
   * @param helpers run beside the stages, which go on if one of these fails
   */
  StageGroup(Map<Stage, Supervisor<?>> stages, List<Supervisor<?>> helpers) {
    this.helpers = helpers;
    this.stages = stages;
  }

  Map<Stage, Supervisor<?>> stages() {
    return stages;
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    helpers.forEach(Supervisor::startAsync);
    CompletableFuture<?>[] failures =
        stages.values().stream().map(Supervisor::start).toArray(CompletableFuture<?>[]::new);
    throw new ExecutionException((Throwable) CompletableFuture.anyOf(failures).get());
  }

  @Override
  protected void shutDown() {
    helpers.forEach(Supervisor::stopAsync);
    stages.values().forEach(Supervisor::stopAsync);
    helpers.forEach(Supervisor::stop);
    stages.values().forEach(Supervisor::stop);
  }
}
