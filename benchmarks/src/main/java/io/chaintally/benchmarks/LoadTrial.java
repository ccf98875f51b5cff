package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many requests at once: the same one again and again, and the balances of ever new addresses. */
record LoadTrial(Following chaintally, EvmChain chain, HugeToken token, Path folder) {
  private static final Duration WARM_UP = Duration.ofSeconds(12);
  private static final Duration MEASURED = Duration.ofSeconds(8);
  private static final int CHECKED = 500;

  void run() throws Exception {
    String busiest = chain.head().tokens(TokenKind.ERC20).get(0).address();
    List<String> top = List.of(Following.PREFIX + "/tokens/" + busiest + "/holders");
    measure("Repeated requests for a top 100", top, top);

    Map<String, Map<String, BigInteger>> balances = new HashMap<>(chain.head().balances());
    balances.remove(Token.NATIVE);
    Random random = new Random(1);
    Map<String, BigInteger> sample = new HashMap<>();
    for (int i = 0; i < Math.min(100_000, token.holders()); i++) {
      int holder = random.nextInt(token.holders());
      sample.put(HugeToken.address(holder), token.balance(holder, HugeToken.BLOCKS));
    }
    balances.put(HugeToken.ID, sample);
    List<String> addresses =
        new ArrayList<>(
            balances.values().stream().flatMap(each -> each.keySet().stream()).distinct().toList());
    Collections.shuffle(addresses, random);
    // The halves are too long for any address to come twice.
    List<String> paths = Lists.transform(addresses, address -> Following.PREFIX + path(address));
    int half = paths.size() / 2;
    measure(
        "Balances of random addresses", paths.subList(0, half), paths.subList(half, paths.size()));
    check(balances, addresses.subList(half - CHECKED, half));
  }

  private void measure(String name, List<String> warmUp, List<String> paths) throws Exception {
    Wrk.run(folder, chaintally.api(), warmUp, WARM_UP);
    Duration before = chaintally.cpu();
    Wrk load = Wrk.run(folder, chaintally.api(), paths, MEASURED);
    double cpu = chaintally.cpu().minus(before).toMillis();
    ApiBenchmark.print(
        name + ", " + Wrk.CONNECTIONS + " connections",
        "%,.0f a second, p99 %.0f ms; %.3f ms of CPU each"
            .formatted(
                load.perSecond(), load.p99Millis(), cpu / load.perSecond() / MEASURED.toSeconds()));
  }

  private void check(Map<String, Map<String, BigInteger>> balances, List<String> addresses)
      throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(Wrk.CONNECTIONS);
    try {
      List<Callable<List<String>>> requests =
          Lists.transform(
              addresses,
              address -> () -> Answers.rows(chaintally.get(path(address)), "token", "balance"));
      List<Future<List<String>>> answers = threads.invokeAll(requests);
      for (int i = 0; i < addresses.size(); i++) {
        List<String> tokens =
            answers.get(i).get().stream().filter(row -> !row.startsWith(Token.NATIVE)).toList();
        checkState(
            tokens.equals(Answers.holdings(balances, addresses.get(i))),
            "The balances of %s are wrong",
            addresses.get(i));
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static String path(String address) {
    return "/addresses/" + address + "/balances";
  }
}
