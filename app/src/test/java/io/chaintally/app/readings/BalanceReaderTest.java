package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Question;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.evm.Readings;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalanceReaderTest {
  private final EvmChain chain = mined();
  private final Relay node = new Relay(chain, NodeOptions.defaults());
  private final RpcClient rpc = node.client();
  private final BalanceReader reader = new BalanceReader(rpc);
  private final String hostile = chain.head().tokens(TokenKind.ERC20).get(0).address();

  @AfterEach
  void stop() {
    rpc.close();
    node.close();
  }

  @Test
  void everyStandardIsReadBeforeAndAfterMulticallIsDeployed() {
    Map<Question, BigInteger> after = everything(chain.head());
    assertReads(after);
    assertThat(reader.calls()).isLessThan(after.size() / 2).isEqualTo(node.readings());

    assertReads(everything(chain.at(29)));
  }

  @Test
  void anOrphanIsReadAtItsOwnHash() {
    Map<Question, BigInteger> orphan = everything(chain.head());
    chain.reorganise(5, 6);

    assertReads(orphan);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out of gas", "execution reverted: missing trie node", "0x", "0x01"})
  void aTokenThatGivesNoNumberIsUnknownAndSpoilsNoOther(String answer) {
    makeHostile(
        () -> {
          if (answer.startsWith("0x")) {
            return answer;
          }
          throw RpcError.server(answer);
        });
    Map<Question, BigInteger> expected = everything(chain.head());
    expected.replaceAll((asked, held) -> asked.asset().contract().equals(hostile) ? null : held);

    assertReads(expected);
  }

  @Test
  void onlyTheFirstWordOfALongAnswerCounts() {
    makeHostile(() -> "0x" + "00".repeat(31) + "07" + "ff".repeat(200_000));
    Map<Question, BigInteger> expected = everything(chain.head());
    expected.replaceAll(
        (asked, held) -> asked.asset().contract().equals(hostile) ? BigInteger.valueOf(7) : held);

    assertReads(expected);
  }

  @Test
  void itemsAreNotReadFromAContractThatCountsFractions() {
    String holder = chain.head().balances().get(hostile).keySet().iterator().next();
    Question items =
        Question.balance(id(chain.head()), EvmAsset.listedAs(hostile, "erc721"), holder);

    assertThat(reader.read(List.of(items)).of(items)).isNull();
  }

  @Test
  void missingStateIsToldFromARevertWhateverTheNodeCallsIt() {
    Ledger old = chain.at(35);
    node.setOptions(NodeOptions.defaults().withStateHistory(2));
    assertThat(reader.read(everything(old).keySet()).withoutState()).containsExactly(id(old));

    node.override(
        call -> {
          throw RpcError.server("version does not exist");
        });
    assertThat(reader.read(everything(old).keySet()).withoutState()).containsExactly(id(old));
  }

  @Test
  void aBlockThatTheNodeDoesNotKnowIsAnError() {
    BlockId unknown = new BlockId(41, "0x" + "ab".repeat(32));

    assertThatThrownBy(
            () -> reader.read(List.of(Question.balance(unknown, EvmAsset.COIN, hostile))))
        .isInstanceOf(NodeException.class);
  }

  static BlockId id(Ledger ledger) {
    return new BlockId(ledger.height(), ledger.hash());
  }

  /** Whatever involves the token gets this answer, a whole multicall included. */
  private void makeHostile(Supplier<String> answer) {
    node.override(
        (RpcCall call) ->
            call.method().equals("eth_call")
                    && call.param(0).toString().contains(hostile.substring(2))
                ? answer.get()
                : null);
  }

  private void assertReads(Map<Question, BigInteger> expected) {
    Readings readings = reader.read(expected.keySet());
    assertThat(readings.withoutState()).isEmpty();
    assertThat(expected).hasSizeGreaterThan(80);
    expected.forEach(
        (asked, held) -> assertThat(readings.of(asked)).as("%s", asked).isEqualTo(held));
  }

  private static Map<Question, BigInteger> everything(Ledger ledger) {
    Map<Question, BigInteger> truth = new HashMap<>();
    ledger
        .balances()
        .forEach(
            (token, holders) -> {
              EvmAsset asset =
                  ledger
                      .token(token)
                      .map(contract -> EvmAsset.listedAs(token, contract.standard().name()))
                      .orElse(EvmAsset.COIN);
              holders.forEach(
                  (holder, held) -> truth.put(Question.balance(id(ledger), asset, holder), held));
              if (!asset.equals(EvmAsset.COIN) && asset.item() == null) {
                truth.put(Question.supply(id(ledger), asset), ledger.supply(token));
              }
            });
    return truth;
  }

  private static EvmChain mined() {
    EvmChain chain = new EvmChain(ChainConfig.small(71).withMulticall(30));
    chain.mine(40);
    return chain;
  }
}
