package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.RpcCall;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordedNodeTest {
  private static final int BLOCKS = 6;

  @Test
  void itAnswersAsTheNodeOfTheSameChainDoes(@TempDir Path cache) throws Exception {
    Recording recording = Recording.in(cache, 5, BLOCKS, true);
    EvmChain chain = new EvmChain(ChainConfig.mainnet(5));
    chain.mine(BLOCKS);
    EvmMethods live =
        new EvmMethods(chain, new BlockAnswers(chain.config().chainId()), NodeOptions.defaults());
    String token = recording.busiestToken().address();
    String holder = Iterables.getLast(chain.at(3).balances().get(token).keySet());
    String range = "'fromBlock':'0x2','toBlock':'0x5'";
    String balanceOf =
        "{'to':'%s','data':'0x70a08231%s'}".formatted(token, Hex.words(holder).substring(2));
    try (RecordedNode node = new RecordedNode(recording, true, Duration.ZERO)) {
      for (String text :
          List.of(
              "eth_getBlockByNumber ['0x3',true]",
              "eth_getBlockByNumber ['latest',false]",
              "eth_getBlockByNumber ['0x7',false]",
              "eth_getBlockReceipts ['%s']".formatted(chain.at(4).hash()),
              "debug_traceBlockByNumber ['0x2',{'tracer':'prestateTracer','tracerConfig':{'diffMode':true,'disableCode':true}}]",
              "eth_getLogs [{%s}]".formatted(range),
              "eth_getLogs [{%s,'topics':[['%s','%s']]}]"
                  .formatted(range, Log.TRANSFER, Log.DEPOSIT),
              "eth_getLogs [{%s,'address':['%s']}]".formatted(range, token),
              "eth_getLogs [{'blockHash':'%s','address':'%s'}]"
                  .formatted(chain.at(4).hash(), holder),
              "eth_getCode ['%s','0x0']".formatted(token),
              "eth_getBalance ['%s','0x2']".formatted(Addresses.TREASURY),
              "eth_call [%s,'0x3']".formatted(balanceOf))) {
        List<String> words = Splitter.on(' ').splitToList(text.replace('\'', '"'));
        RpcCall call = new RpcCall(words.get(0), Json.read(words.get(1).getBytes(UTF_8)), null);
        assertThat(node.answer(call)).as(text).isEqualTo(live.answer(call));
      }
    }
    Map<String, Map<String, BigInteger>> balances = new HashMap<>();
    recording.forEachBalance(
        (id, address, amount) ->
            balances
                .computeIfAbsent(id, key -> new HashMap<>())
                .put(address, new BigInteger(amount)));
    assertThat(balances).isEqualTo(chain.head().balances());
  }
}
