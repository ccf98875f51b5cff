package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Futures;
import io.chaintally.simnode.Json;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Mines a chain into a {@link Recording}. It holds the head's state, and only a few blocks. */
final class Recorder {
  private static final int BLOCKS_AHEAD = 32;
  private static final int QUICKEST_LEVEL = 1;

  private final ChainConfig config;
  private final boolean withCoins;
  private final List<String> hashes = new ArrayList<>();
  private final List<Long> offsets = new ArrayList<>(List.of(0L));

  private Recorder(ChainConfig config, boolean withCoins) {
    this.config = config;
    this.withCoins = withCoins;
  }

  /** In a process of its own, which may use the optimising compiler and gives its memory back. */
  static void runApart(Path folder, long seed, int blocks, boolean withCoins)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-XX:MaxRAMPercentage=50",
                "-cp",
                System.getProperty("java.class.path"),
                Recorder.class.getName(),
                folder.toString(),
                Long.toString(seed),
                Integer.toString(blocks),
                Boolean.toString(withCoins))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    if (process.waitFor() != 0) {
      throw new IOException("The chain could not be recorded in " + folder);
    }
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    new Recorder(
            ChainConfig.mainnet(Long.parseLong(arguments[1])), Boolean.parseBoolean(arguments[3]))
        .record(Files.createDirectories(folder), Integer.parseInt(arguments[2]));
  }

  private void record(Path folder, int blocks) throws IOException {
    System.err.printf("Mining and rendering %,d blocks in %s%n", blocks, folder);
    World world = new World(config);
    Miner miner = new Miner(config, world);
    Block block = Genesis.create(config, world);
    Files.writeString(
        folder.resolve(Recording.GENESIS), Genesis.toJson(config, block).toPrettyString());
    ExecutorService threads = Executors.newWorkStealingPool();
    try (OutputStream answers = Files.newOutputStream(folder.resolve(Recording.ANSWERS));
        StateFiles.Writer state = new StateFiles.Writer(folder.resolve(Recording.STATE))) {
      Deque<Future<List<byte[]>>> rendering = new ArrayDeque<>();
      for (int height = 0; height <= blocks; height++) {
        Block mined = height == 0 ? block : miner.mineOn(block);
        block = mined;
        hashes.add(mined.hash());
        rendering.add(threads.submit(() -> render(mined)));
        for (Map.Entry<Slot, State.Change> change : mined.changes().entrySet()) {
          if (isKept(change.getKey())) {
            state.add(change.getKey(), height, change.getValue().after());
          }
        }
        while (rendering.size() > (height < blocks ? BLOCKS_AHEAD : 0)) {
          for (byte[] part : requireNonNull(Futures.getUnchecked(rendering.remove()))) {
            answers.write(part);
            offsets.add(offsets.get(offsets.size() - 1) + part.length);
          }
        }
      }
    }
    writeBalances(world.state(), folder.resolve(Recording.BALANCES));
    Path draft =
        Files.write(
            folder.resolve("draft"),
            Json.bytes(
                new Recording.Contents(
                    config.chainId(), hashes, offsets, block.tokens().values().asList())));
    Files.move(draft, folder.resolve(Recording.CONTENTS));
  }

  private boolean isKept(Slot slot) {
    return slot.kind() != Slot.Kind.NONCE
        && slot.kind() != Slot.Kind.OWNER
        && (withCoins || !slot.subject().equals(Token.NATIVE));
  }

  private void writeBalances(State state, Path file) throws IOException {
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                new ZstdOutputStream(Files.newOutputStream(file), QUICKEST_LEVEL), UTF_8))) {
      for (Map.Entry<Slot, BigInteger> held : state.values().entrySet()) {
        Slot slot = held.getKey();
        if (slot.kind() == Slot.Kind.BALANCE && isKept(slot)) {
          out.write(slot.subject() + " " + slot.key() + " " + held.getValue() + "\n");
        }
      }
    }
  }

  /** Cuts them out of the receipts, which is quicker than rendering them again. */
  private static byte[] logsIn(byte[] receipts, String addressPrefix) {
    String text = new String(receipts, ISO_8859_1);
    String opening = Recording.LOG_OPENING + addressPrefix;
    ByteArrayOutputStream logs = new ByteArrayOutputStream();
    for (int start = text.indexOf(opening); start >= 0; start = text.indexOf(opening, start + 1)) {
      int length = text.indexOf('}', start) + 1 - start;
      logs.writeBytes(Ints.toByteArray(length));
      logs.write(receipts, start, length);
    }
    return logs.toByteArray();
  }

  /** In the order of {@link Recording.Part}. */
  private List<byte[]> render(Block block) {
    ObjectNode header = BlockJson.withHashes(block);
    byte[] withHashes = Json.bytes(header);
    byte[] receipts = Json.bytes(ReceiptJson.receipts(block));
    String busiest =
        block.tokens().get(TokenKind.ERC20).stream().map(Token::address).findFirst().orElse("none");
    return Stream.of(
            Json.bytes(BlockJson.fill(header, block, config.chainId())),
            withHashes,
            receipts,
            logsIn(receipts, ""),
            logsIn(receipts, busiest),
            withCoins ? Json.bytes(TraceJson.stateDiffs(block, false)) : new byte[0])
        .map(part -> Zstd.compress(part, QUICKEST_LEVEL))
        .toList();
  }
}
