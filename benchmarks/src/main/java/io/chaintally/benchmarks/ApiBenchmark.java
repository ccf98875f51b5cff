package io.chaintally.benchmarks;

import com.google.common.base.Stopwatch;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "api",
    description =
        "Measures the start, the delay at the head, live events, rich lists and the API under load. Needs wrk.",
    showDefaultValues = true,
    sortOptions = false)
final class ApiBenchmark implements Callable<Integer> {
  private static final int HEAD_BLOCKS = 21;
  private static final Duration IDLE = Duration.ofSeconds(20);

  enum Part {
    HEAD,
    EVENTS,
    LISTS,
    LOAD
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "What follows the backfill: some of ${COMPLETION-CANDIDATES}.")
  List<Part> only = List.of(Part.values());

  @Option(names = "--holders", description = "Of the huge token, which has as many later changes.")
  int holders = 10_000_000;

  @Option(names = "--falling", description = "Its whales get ever poorer, which is the worst case.")
  boolean falling;

  @Mixin Scratch.Options common = new Scratch.Options();

  private final Random random = new Random(1);

  static void print(String what, Object result) {
    System.out.println("| " + what + " | " + result + " |");
  }

  @Override
  public Integer call() throws Exception {
    if (holders < 1_000 || holders > 10_000_000) {
      System.err.println("--holders must be from 1000 to 10000000");
      return CommandLine.ExitCode.USAGE;
    }
    Path scratch = common.createFolder();
    System.err.println("Mining and rendering the chain in " + scratch);
    EvmChain chain = new EvmChain(ChainConfig.mainnet(1));
    chain.mine(HugeToken.BLOCKS);
    try (EvmNode node = EvmNode.start(chain)) {
      node.prerender(scratch.resolve("node"));
      print("Work", "Result");
      print("---", "---");
      // At the default rate, the NFT worker would still be catching up when idle CPU is taken.
      try (Following chaintally = new Following(scratch, node.url(), "--nft-rate", "1000")) {
        print("First answer, new folder", chaintally.startUp().toMillis() + " ms");
        askDuringBackfill(chaintally, chain);
        awaitNftMetadata(chaintally);
        if (only.contains(Part.HEAD)) {
          followHead(chaintally, chain);
        }
        if (only.contains(Part.EVENTS)) {
          new EventsTrial(chaintally, chain).run();
        }
        HugeToken token = new HugeToken(only.contains(Part.LISTS) ? holders : 0, falling);
        if (only.contains(Part.LISTS)) {
          new ListTrial(chaintally, chain, token).run();
        }
        if (only.contains(Part.LOAD)) {
          new LoadTrial(chaintally, chain, token, scratch).run();
        }
      }
      try (Following again = new Following(scratch, node.url())) {
        print("First answer, existing folder", again.startUp().toMillis() + " ms");
      }
    }
    return CommandLine.ExitCode.OK;
  }

  /** One client asks each route in turn, up to twenty times a second. */
  private void askDuringBackfill(Following chaintally, EvmChain chain) throws Exception {
    String token = "/tokens/" + chain.head().tokens(TokenKind.ERC20).get(0).address();
    List<String> routes =
        List.of(
            "/status",
            "/blocks/HEIGHT",
            "/tokens",
            token,
            token + "/holders",
            token + "/holders?at=HEIGHT",
            "/addresses/ADDRESS/balances",
            "/addresses/ADDRESS/balances?at=HEIGHT",
            "/addresses/ADDRESS/changes");
    Timings all = new Timings();
    Duration poll = Duration.ofMillis(50);
    for (long indexed = chaintally.awaitHeight(2, poll);
        indexed < chain.height() || all.count() == 0;
        indexed = chaintally.awaitHeight(2, poll)) {
      for (String route : routes) {
        long height = random.nextLong(2, indexed + 1);
        List<Transfer> transfers = chain.at(height).transfers();
        String address = transfers.get(random.nextInt(transfers.size())).to();
        String path = route.replace("HEIGHT", Long.toString(height)).replace("ADDRESS", address);
        all.time(() -> chaintally.bytes(path));
        Thread.sleep(poll.toMillis());
      }
    }
    print("Any route during the backfill", "p99 %.0f ms; %s".formatted(all.percentile(99), all));
  }

  private static void awaitNftMetadata(Following chaintally) throws Exception {
    String caughtUp = "SELECT count() > 0 AND countIf(state = 'pending') = 0 FROM nft_metadata";
    do {
      Thread.sleep(2_000);
    } while (!chaintally.running().sql(caughtUp).equals(List.of("1")));
  }

  private void followHead(Following chaintally, EvmChain chain) throws Exception {
    Timings delay = new Timings();
    for (int i = 0; i < HEAD_BLOCKS; i++) {
      // Blocks come at any moment between two of the indexer's polls.
      Thread.sleep(300 + random.nextInt(1_000));
      chain.mine(1);
      delay.time(() -> chaintally.awaitHeight(chain.height(), Duration.ofMillis(10)));
    }
    print("From a new block at the node until the API shows it", delay);
    Stopwatch auditing = Stopwatch.createStarted();
    Duration before = chaintally.cpu();
    chaintally.awaitAudits();
    print(
        "The audit of every token, once the chain stands still",
        "%d s, %d ms of CPU"
            .formatted(auditing.elapsed().toSeconds(), chaintally.cpu().minus(before).toMillis()));
    Thread.sleep(IDLE.toMillis() / 2);
    before = chaintally.cpu();
    Thread.sleep(IDLE.toMillis());
    double share = (double) chaintally.cpu().minus(before).toMillis() / IDLE.toMillis();
    print("Idle CPU, all processes", "%.1f%% of a core".formatted(100 * share));
  }
}
