package io.chaintally.contracts;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.contracts.Verification.State;
import io.chaintally.contracts.Verified.Match;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes sources, verifies a few at a time, and keeps those that match. */
public final class Verifier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);
  private static final int MAX_WAITING = 64;
  private static final Map<String, ?> USUAL_OUTPUT =
      Map.of("*", Map.of("*", List.of("abi", "metadata", "evm.bytecode", "evm.deployedBytecode")));

  private final Compilers compilers;
  private final Solc solc;
  private final ContractStore store;
  private final ThreadPoolExecutor workers;
  private final Map<String, Job> unfinished = new ConcurrentHashMap<>();
  private final Cache<String, Verification> outcomes =
      Caffeine.newBuilder().maximumSize(5_000).expireAfterWrite(Duration.ofHours(1)).build();

  private record Job(
      String id,
      Deployment deployment,
      Target target,
      Spool source,
      Supplier<@Nullable String> creationInput) {
    Verification in(State state, @Nullable Match match, @Nullable String reason) {
      return new Verification(id, deployment.address(), state, match, reason);
    }
  }

  public Verifier(Compilers compilers, Solc solc, int atOnce, ContractStore store) {
    this.compilers = compilers;
    this.solc = solc;
    this.store = store;
    workers =
        new ThreadPoolExecutor(
            atOnce,
            atOnce,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("verifier-%d").build());
  }

  public ContractStore store() {
    return store;
  }

  /**
   * Queues a source.
   *
   * @param source is left empty, and stays the caller's to close
   * @param creationInput that of the transaction that created the contract. It is asked for after
   *     the compile, by when a new contract's block is indexed
   */
  public Verification submit(
      Deployment deployment, Target target, Spool source, Supplier<@Nullable String> creationInput)
      throws IOException {
    Verified known = store.find(deployment);
    if (known != null && known.match() == Match.FULL) {
      throw new Rejection(
          Rejection.Kind.ALREADY_VERIFIED, "This contract is verified already, with a full match.");
    }
    Job job =
        new Job(UUID.randomUUID().toString(), deployment, target, source.handOver(), creationInput);
    unfinished.put(job.id(), job);
    try {
      workers.execute(() -> finish(job, attempt(job)));
    } catch (RejectedExecutionException e) {
      discard(job);
      throw new Rejection(Rejection.Kind.BUSY, "Too many sources are waiting. Try again shortly.");
    }
    return job.in(State.PENDING, null, null);
  }

  /** Null unless this process took it, and finished it no more than an hour ago. */
  public @Nullable Verification find(String id) {
    Job job = unfinished.get(id);
    return job == null ? outcomes.getIfPresent(id) : job.in(State.PENDING, null, null);
  }

  private Verification attempt(Job job) {
    try (StandardJson source = StandardJson.read(job.source().file(), job.target())) {
      return verify(job, source);
    } catch (Rejection e) {
      return job.in(State.FAILED, null, e.getMessage());
    } catch (InterruptedException e) {
      return job.in(State.FAILED, null, "The server is stopping. Send it again later.");
    } catch (IOException | RuntimeException e) {
      LOG.warn("Verifying {} failed: {}", job.deployment().address(), e.toString(), e);
      return job.in(State.FAILED, null, "The server failed, and its log has the cause. Try again.");
    }
  }

  private Verification verify(Job job, StandardJson source)
      throws IOException, InterruptedException {
    Comparison comparison =
        new Comparison(solc, compilers.find(job.target().compiler()), source, job.deployment());
    Comparison.Found found = comparison.find(job.target());
    Verified known = store.find(job.deployment());
    if (known != null && (known.match() == Match.FULL || found.match() == Match.PARTIAL)) {
      return job.in(
          State.UNCHANGED,
          null,
          "It has a source already, and only a full match replaces a partial one.");
    }
    try (Spool input = new Spool()) {
      // Other files than the contract's own could mislead, and prove nothing.
      source.write(found.variant(), found.contract().files(), USUAL_OUTPUT, input.file());
      store.add(job.deployment(), describe(job, found, comparison.deployed()), input.file());
    }
    return job.in(State.VERIFIED, found.match(), null);
  }

  private static Verified describe(Job job, Comparison.Found found, String deployed) {
    Compiled contract = found.contract();
    String creation = job.creationInput().get();
    return new Verified(
        job.id(),
        found.match(),
        contract.name(),
        contract.file(),
        contract.compiler(),
        contract.license(),
        contract.settings(),
        contract.abi(),
        contract.files(),
        Bytecode.valuesIn(deployed, contract.runtime().libraries()),
        Bytecode.valuesIn(deployed, contract.runtime().immutables()),
        creation == null
            ? null
            : contract.creation().restOf(creation.substring(2), found.creationHashes()),
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
  }

  private void finish(Job job, Verification outcome) {
    outcomes.put(job.id(), outcome);
    discard(job);
  }

  private void discard(Job job) {
    if (unfinished.remove(job.id()) != null) {
      try {
        job.source().close();
      } catch (IOException e) {
        LOG.warn("A temporary file was not deleted: {}", e.toString());
      }
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
    MoreExecutors.shutdownAndAwaitTermination(workers, Duration.ofSeconds(10));
    unfinished.values().forEach(this::discard);
  }
}
