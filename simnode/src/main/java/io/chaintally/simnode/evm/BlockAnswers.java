package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.chaintally.simnode.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The large answers about a block, rendered on demand or read from files rendered beforehand. */
final class BlockAnswers {
  enum Answer {
    FULL_BLOCK,
    BLOCK_WITH_HASHES,
    RECEIPTS,
    LOG_LINES,
    TRACES_WITHOUT_CODE
  }

  private final long chainId;
  private final Map<String, Path> folderByHash = new ConcurrentHashMap<>();

  BlockAnswers(long chainId) {
    this.chainId = chainId;
  }

  byte[] get(Block block, Answer answer) {
    Path folder = folderByHash.get(block.hash());
    try {
      return folder == null
          ? render(block, answer)
          : Files.readAllBytes(file(folder, block, answer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A JSON array of the logs that match. */
  byte[] logs(List<Block> blocks, LogFilter filter) {
    ByteArrayOutputStream array = new ByteArrayOutputStream();
    array.write('[');
    for (Block block : blocks) {
      byte[] lines = get(block, Answer.LOG_LINES);
      String text = new String(lines, ISO_8859_1);
      int start = 0;
      for (Log log : block.logs()) {
        int end = text.indexOf('\n', start);
        if (filter.matches(log)) {
          if (array.size() > 1) {
            array.write(',');
          }
          array.write(lines, start, end - start);
        }
        start = end + 1;
      }
    }
    array.write(']');
    return array.toByteArray();
  }

  void prerender(List<Block> blocks, Path folder) throws IOException {
    Files.createDirectories(folder);
    blocks.parallelStream().forEach(block -> prerender(block, folder));
  }

  private void prerender(Block block, Path folder) {
    try {
      for (Answer answer : Answer.values()) {
        Files.write(file(folder, block, answer), render(block, answer));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    folderByHash.put(block.hash(), folder);
  }

  private byte[] render(Block block, Answer answer) {
    return switch (answer) {
      case FULL_BLOCK -> Json.bytes(BlockJson.full(block, chainId));
      case BLOCK_WITH_HASHES -> Json.bytes(BlockJson.withHashes(block));
      case RECEIPTS -> Json.bytes(ReceiptJson.receipts(block));
      case LOG_LINES -> ReceiptJson.logLines(block);
      case TRACES_WITHOUT_CODE -> Json.bytes(TraceJson.stateDiffs(block, false));
    };
  }

  private static Path file(Path folder, Block block, Answer answer) {
    return folder.resolve(block.hash() + "." + answer);
  }
}
