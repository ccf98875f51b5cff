package io.chaintally.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.avro.BitcoinBlock;
import io.chaintally.avro.BitcoinInput;
import io.chaintally.avro.BitcoinOutput;
import io.chaintally.avro.BitcoinTransaction;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Update;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.bitcoin.BitcoinDecoder;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The cases that no simulated or recorded chain has. */
class BitcoinDecoderTest {
  private static final String BLOCK_91880 =
      "00000000000743f190a18c5577a3c2d2a1f610ae9601ac046a38084ccb7cd721";

  private final NavigableMap<String, byte[]> stored = new TreeMap<>();
  private final BlockDecoder decoder =
      new BitcoinDecoder(
          new BlockDecoder.Memory() {
            @Override
            public void deposit(String key, byte[] value) {
              assertThat(stored.put(key, value)).isNull();
            }

            @Override
            public byte @Nullable [] withdraw(String key) {
              return stored.remove(key);
            }

            @Override
            public byte @Nullable [] get(String key) {
              throw new AssertionError();
            }

            @Override
            public void put(String key, byte[] value) {
              throw new AssertionError();
            }

            @Override
            public void delete(String key) {
              throw new AssertionError();
            }

            @Override
            public Map<String, byte[]> withPrefix(String prefix) {
              throw new AssertionError();
            }
          });

  @Test
  void aRepeatedCoinbaseCountsOnceAndIsSpentOnce() {
    BitcoinTransaction coinbase = transaction(1, "miner", 50);

    assertThat(deltas(decode("a", coinbase))).isEqualTo(Map.of("miner", 50L));
    assertThat(deltas(decode("b", coinbase))).isEqualTo(Map.of("miner", 0L));
    assertThat(deltas(decode("c", transaction(2, "other", 50), transaction(3, "payee", 50, 1))))
        .containsEntry("miner", -50L);
    assertThat(
            decode("d", transaction(4, "other", 50), transaction(5, "payee", 50, 1))
                .getMissesUpdate())
        .isTrue();
  }

  @Test
  void mainnetsRepeatIsKnownWithoutItsFirstCopy() {
    assertThat(deltas(decode(BLOCK_91880, transaction(1, "miner", 50))))
        .isEqualTo(Map.of("miner", 0L));
  }

  @Test
  void aTransactionCanSpendFromALaterOneInItsBlock() {
    decode("a", transaction(1, "first", 50));
    TokenUpdates updates =
        decode(
            "b",
            transaction(2, "miner", 53),
            transaction(3, "third", 47, 4),
            transaction(4, "second", 49, 1));

    assertThat(updates.getMissesUpdate()).isFalse();
    assertThat(deltas(updates))
        .isEqualTo(Map.of("miner", 53L, "first", -50L, "second", 0L, "third", 47L));
    assertThat(stored).hasSize(2);
  }

  private TokenUpdates decode(String hash, BitcoinTransaction... transactions) {
    Frame frame = new Frame();
    frame.setHeader(
        new FrameHeader(1, 1L, FrameKind.APPLY, "bitcoin", 0L, 1L, hash, -1L, 1L, false));
    frame.setTime(Instant.EPOCH.toString());
    frame.setBitcoin(new BitcoinBlock("Coin", "C", List.of(transactions)));
    DecodedBlock block = new DecodedBlock(frame);
    decoder.decode(frame, block);
    return block.tokens().iterator().next().toUpdates();
  }

  private static Map<String, Long> deltas(TokenUpdates updates) {
    return updates.getUpdates().stream()
        .collect(
            Collectors.toMap(
                Update::getAddress, each -> Amounts.signed(each.getAmount()).longValue()));
  }

  private static BitcoinTransaction transaction(int id, String owner, long amount, int... spent) {
    return new BitcoinTransaction(
        id(id),
        IntStream.of(spent).mapToObj(each -> new BitcoinInput(id(each), 0, null)).toList(),
        List.of(new BitcoinOutput(owner, Amounts.toBytes(BigInteger.valueOf(amount)))));
  }

  private static ByteBuffer id(int number) {
    return ByteBuffer.allocate(32).putInt(0, number);
  }
}
