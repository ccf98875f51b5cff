package io.chaintally.simnode.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.chaintally.simnode.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class MainnetShapeTest {
  private static final int BLOCKS = 40;

  @Test
  void aMeanBlockHasTheFiguresOfARealOne() throws IOException {
    EvmChain chain = new EvmChain(ChainConfig.mainnet(1));
    chain.mine(BLOCKS);
    double transactions = 0;
    double logs = 0;
    double transfers = 0;
    double blockBytes = 0;
    double receiptBytes = 0;
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(compressed)) {
      for (Block block : chain.query(history -> history.range(1, BLOCKS))) {
        Ledger ledger = chain.at(block.height());
        byte[] blockJson = Json.bytes(BlockJson.full(block, 1));
        byte[] receiptsJson = Json.bytes(ReceiptJson.receipts(block));
        gzip.write(blockJson);
        gzip.write(receiptsJson);
        transactions += ledger.transactionCount();
        logs += ledger.logCount();
        transfers += ledger.transfers().size();
        blockBytes += blockJson.length;
        receiptBytes += receiptsJson.length;
      }
    }

    // So few blocks vary in size, so the other figures are scaled to 223 transactions.
    double scale = 223 / transactions;
    assertThat(transactions / BLOCKS).isCloseTo(223, withinPercentage(10));
    assertThat(logs * scale).isCloseTo(529, withinPercentage(4));
    assertThat(transfers * scale).isCloseTo(301, withinPercentage(4));
    assertThat(blockBytes * scale).isCloseTo(341_000, withinPercentage(4));
    assertThat(receiptBytes * scale).isCloseTo(594_000, withinPercentage(4));
    assertThat(compressed.size() * scale).isBetween(140_000.0, 200_000.0);
  }
}
