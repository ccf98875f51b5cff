package io.chaintally.app;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The demo's simulated chain. It follows a fixed script, so a restart replays it and goes on. */
public final class DemoChain implements AutoCloseable {
  private static final long SEED = 1;
  private static final int FIRST_BLOCKS = 300;
  private static final int STEPS_PER_REORGANISATION = 10;

  private record Saved(long genesisSecond, long steps) {}

  private final Path file;
  private final Path genesisFile;
  private final EvmChain chain;
  private final EvmNode node;
  private final ScheduledExecutorService miner = Executors.newSingleThreadScheduledExecutor();
  private Saved saved;

  public DemoChain(Path folder) throws IOException {
    file = folder.resolve("demo.json");
    ChainConfig config = ChainConfig.demo(SEED);
    Instant genesis = Instant.now().minus(config.blockInterval().multipliedBy(FIRST_BLOCKS));
    saved =
        PrivateFiles.read(file, new TypeReference<Saved>() {})
            .orElseGet(() -> new Saved(genesis.getEpochSecond(), 0));
    PrivateFiles.write(file, saved);
    chain = new EvmChain(config.withGenesisTime(Instant.ofEpochSecond(saved.genesisSecond())));
    genesisFile = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    chain.mine(FIRST_BLOCKS);
    LongStream.rangeClosed(1, saved.steps()).forEach(this::play);
    node = EvmNode.start(chain);
  }

  public String url() {
    return node.url().toString();
  }

  public Path genesisFile() {
    return genesisFile;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
  public void startMining() {
    long interval = chain.config().blockInterval().toMillis();
    miner.scheduleWithFixedDelay(this::step, interval, interval, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(miner, Duration.ofSeconds(5));
    node.close();
  }

  private void step() {
    // Saved first, so that the index never holds a block that a replay would not reach.
    saved = new Saved(saved.genesisSecond(), saved.steps() + 1);
    PrivateFiles.write(file, saved);
    play(saved.steps());
  }

  private void play(long step) {
    int depth = step % STEPS_PER_REORGANISATION == 0 ? 1 + (int) (step % 3) : 0;
    chain.reorganise(depth, depth + 1);
  }
}
