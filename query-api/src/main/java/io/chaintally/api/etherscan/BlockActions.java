package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Blocks;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.chains.Moment;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The block module. */
final class BlockActions {
  record Uncle(String miner, String unclePosition, String blockreward) {}

  record Reward(
      String blockNumber,
      String timeStamp,
      @Nullable String blockMiner,
      String blockReward,
      List<Uncle> uncles,
      String uncleInclusionReward) {}

  /** A rollup's deposits pay nothing, not even the base fee. */
  private static final String TIPS =
      """
      SELECT countIf(gas_used IS NULL OR gas_price IS NULL) AS unknown,
          sumIf(gas_used * toUInt256(gas_price - {base:UInt256}), gas_price > {base:UInt256}) AS tips
      FROM _transactions_at(position = {position:UInt64}) WHERE height = {height:UInt64}
      """;

  private BlockActions() {}

  static Answer reward(Inquiry asked) {
    asked.requireFullScope();
    long height = asked.indexedHeight("blockno");
    Blocks.BlockInfo block = Blocks.at(asked.reading(), height);
    BigInteger reward = tips(asked.reading(), block);
    MiningRewards rules = new MiningRewards(height);
    List<Uncle> uncles = new ArrayList<>();
    if (asked.chainId() != MiningRewards.CHAIN_ID) {
      if (height > 0
          && !header(asked, block).path("difficulty").asText("").matches("(0x)?0*[012]?")) {
        throw Problem.unanswerable(
            "This block has a difficulty, so it may have been mined, and this chain's rewards for that are not known.");
      }
    } else if (rules.forBlock().signum() > 0) {
      reward = reward.add(rules.forBlock());
      int count = header(asked, block).path("uncles").size();
      for (int i = 0; i < count; i++) {
        JsonNode uncle =
            require(asked, "eth_getUncleByBlockHashAndIndex", block.hash(), Arguments.hex(i));
        uncles.add(
            new Uncle(
                uncle.required("miner").asText().toLowerCase(Locale.ROOT),
                Integer.toString(i),
                rules.forUncleAt(Long.decode(uncle.required("number").asText())).toString()));
      }
    }
    BigInteger inclusion = rules.forIncluding(uncles.size());
    return Answer.ok(
        new Reward(
            Long.toString(height),
            Long.toString(seconds(block)),
            block.producer(),
            reward.add(inclusion).toString(),
            uncles,
            inclusion.toString()));
  }

  static Answer byTime(Inquiry asked) {
    asked.requireFullScope();
    Reading reading = asked.reading();
    long time = asked.arguments().required("timestamp", Arguments::number);
    boolean before = asked.arguments().choice("closest", "before", "after").equals("before");
    long newest = reading.indexedHeight();
    long oldest = requireNonNull(reading.commit().startHeight());
    if (time > seconds(Blocks.at(reading, newest))) {
      // Clients ask for "now".
      boolean atHead = newest >= requireNonNullElse(reading.commit().headHeight(), newest);
      return before && atHead && time <= Instant.now().getEpochSecond()
          ? Answer.ok(Long.toString(newest))
          : noBlock();
    }
    // The first block at or after a time follows the last one before it.
    long bound = before ? time : time - 1;
    if (bound < seconds(Blocks.at(reading, oldest))) {
      return !before && oldest == 0 ? Answer.ok("0") : noBlock();
    }
    long height = reading.heightOf(new Moment.Time(Instant.ofEpochSecond(bound)));
    return Answer.ok(Long.toString(before ? height : height + 1));
  }

  private static Answer noBlock() {
    return Answer.error("No closest block found");
  }

  private static long seconds(Blocks.BlockInfo block) {
    return Instant.parse(block.time()).getEpochSecond();
  }

  private static BigInteger tips(Reading reading, Blocks.BlockInfo block) {
    Map<String, Object> values =
        Map.of("height", block.height(), "base", requireNonNullElse(block.baseFee(), "0"));
    Row sums = requireNonNull(reading.row(TIPS, values));
    if (sums.number("unknown") > 0) {
      throw Problem.unanswerable("The node did not tell what this block's transactions paid.");
    }
    return new BigInteger(requireNonNullElse(sums.amount("tips"), "0"));
  }

  private static JsonNode header(Inquiry asked, Blocks.BlockInfo block) {
    return require(asked, "eth_getBlockByHash", block.hash(), false);
  }

  private static JsonNode require(Inquiry asked, String method, Object... parameters) {
    JsonNode result = asked.node().call(method, parameters).result();
    if (result == null) {
      throw Problem.unanswerable("The node did not give the headers that the reward depends on.");
    }
    return result;
  }
}
