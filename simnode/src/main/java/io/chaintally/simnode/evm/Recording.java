package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A mainnet-shaped chain in a folder: the node's answers, compressed, and the state after every
 * block. Serving it takes little CPU and memory, however long it is.
 */
public final class Recording {
  /** In the name of the folder. Raise it when the files or the simulated chain change. */
  private static final int FORMAT = 1;

  static final String ANSWERS = "answers";
  static final String STATE = "state";
  static final String BALANCES = "balances.zst";
  static final String GENESIS = "genesis.json";

  static final String LOG_OPENING = "{\"address\":\"";

  /** Written last. */
  static final String CONTENTS = "contents.json";

  /** What is kept of each block. Logs are stored as lengths and JSON in turn. */
  enum Part {
    FULL_BLOCK,
    BLOCK_WITH_HASHES,
    RECEIPTS,
    LOGS,
    LOGS_OF_BUSIEST_TOKEN,
    TRACES
  }

  /**
   * The table of contents.
   *
   * @param offsets where each part of each block starts, and then where the last ends
   */
  record Contents(long chainId, List<String> hashes, List<Long> offsets, List<Token> tokens) {}

  /** Takes a balance that is not zero. */
  public interface BalanceConsumer {
    void accept(String token, String holder, String amount);
  }

  private final Path folder;
  private final Contents contents;

  private Recording(Path folder) throws IOException {
    this.folder = folder;
    contents = new ObjectMapper().readValue(folder.resolve(CONTENTS).toFile(), Contents.class);
  }

  /**
   * Records the chain unless the cache has it already.
   *
   * @param withCoins whether it has state diffs and the native coin's balances too
   */
  public static Recording in(Path cache, long seed, int blocks, boolean withCoins)
      throws IOException, InterruptedException {
    Path folder =
        cache.resolve(
            "chain-v%d-%d-%d%s".formatted(FORMAT, seed, blocks, withCoins ? "-coins" : ""));
    if (!Files.exists(folder.resolve(CONTENTS))) {
      Recorder.runApart(folder, seed, blocks, withCoins);
    }
    return new Recording(folder);
  }

  public long height() {
    return contents.hashes().size() - 1L;
  }

  public List<Token> tokens() {
    return contents.tokens();
  }

  /** Tokens are picked by Zipf's law, in the order of their launch. */
  public Token busiestToken() {
    return tokens().stream()
        .filter(token -> token.kind() == TokenKind.ERC20)
        .findFirst()
        .orElseThrow();
  }

  public Path genesisFile() {
    return folder.resolve(GENESIS);
  }

  /** Hands out the ledger's balances after the last block. */
  public void forEachBalance(BalanceConsumer consumer) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                new ZstdInputStream(Files.newInputStream(folder.resolve(BALANCES))), UTF_8))) {
      lines
          .lines()
          .map(Splitter.on(' ')::splitToList)
          .forEach(cells -> consumer.accept(cells.get(0), cells.get(1), cells.get(2)));
    }
  }

  Path folder() {
    return folder;
  }

  Contents contents() {
    return contents;
  }
}
