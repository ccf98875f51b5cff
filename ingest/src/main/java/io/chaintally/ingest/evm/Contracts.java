package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.ContractCalls.resultOf;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.EvmLog;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.LogShape;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds to each block what the node says of the token contracts that log in it. */
final class Contracts {
  private static final String LATEST = "latest";

  /**
   * @param seenAt the height of the block that it was learned for
   */
  private record Learned<T>(long seenAt, T value) {}

  private final RpcClient rpc;
  private final WrapperProbe wrapperProbe;
  private final String beforeStart;
  private final Scope scope;
  private final Set<String> newContracts;
  private final @Nullable Genesis genesis;
  private final Cache<ByteBuffer, Learned<EvmContract>> descriptions = newCache();
  private final Cache<ByteBuffer, Learned<WrapperProbe.Verdict>> wrappers = newCache();

  Contracts(
      RpcClient rpc,
      WrapperProbe wrapperProbe,
      EvmIdentity identity,
      long startHeight,
      @Nullable Genesis genesis) {
    scope = identity.scope();
    newContracts = identity.newContracts();
    this.rpc = rpc;
    this.wrapperProbe = wrapperProbe;
    this.genesis = genesis;
    // Block 0 runs no code, so what it holds was deployed in genesis.
    beforeStart = EvmNode.quantity(Math.max(0, startHeight - 1));
  }

  void addTo(List<NodeBlock> blocks) {
    Map<ByteBuffer, NodeBlock> firstSeen = new HashMap<>();
    List<Map<ByteBuffer, Boolean>> addresses = new ArrayList<>();
    for (NodeBlock block : blocks) {
      Map<ByteBuffer, Boolean> logging = loggingContracts(block);
      addresses.add(logging);
      logging.keySet().forEach(address -> firstSeen.putIfAbsent(address, block));
    }
    Map<ByteBuffer, Learned<EvmContract>> described =
        descriptions.getAll(
            firstSeen.keySet(), missing -> describe(Maps.filterKeys(firstSeen, missing::contains)));
    for (int i = 0; i < blocks.size(); i++) {
      NodeBlock block = blocks.get(i);

      List<EvmContract> contracts = new ArrayList<>();
      for (Map.Entry<ByteBuffer, Boolean> logging : addresses.get(i).entrySet()) {
        ByteBuffer address = logging.getKey();
        EvmContract contract = requireNonNull(described.get(address)).value();
        contracts.add(
            logging.getValue() && wrapsCoin(address, block) ? asWrapper(contract) : contract);
      }
      block.body().setContracts(contracts);
    }
  }

  /** On another branch, the same address may hold another contract or none. */
  void forgetAbove(long height) {
    descriptions.asMap().values().removeIf(learned -> learned.seenAt() > height);
    wrappers.asMap().values().removeIf(learned -> learned.seenAt() > height);
  }

  /** Not by Avro's builder, whose copy moves the position of a buffer that other threads read. */
  private static EvmContract asWrapper(EvmContract shared) {
    return new EvmContract(
        shared.getAddress(),
        shared.getCreatedSinceStart(),
        true,
        shared.getName(),
        shared.getSymbol(),
        shared.getDecimals(),
        shared.getItems());
  }

  private boolean wrapsCoin(ByteBuffer address, NodeBlock block) {
    Learned<WrapperProbe.Verdict> learned =
        wrappers
            .asMap()
            .compute(
                address,
                (key, known) ->
                    known != null && known.value() != WrapperProbe.Verdict.EMPTY
                        ? known
                        : new Learned<>(
                            block.height(),
                            wrapperProbe.judge(Hex.of(key), block.height(), block.byHash())));
    return learned.value() == WrapperProbe.Verdict.WRAPPER;
  }

  private Map<ByteBuffer, Learned<EvmContract>> describe(Map<ByteBuffer, NodeBlock> contracts) {
    List<Call> calls = new ArrayList<>();
    contracts.forEach(
        (address, block) -> {
          String contract = Hex.of(address);
          calls.add(Call.of("eth_getCode", contract, beforeStart));
          calls.add(Call.of("eth_getCode", contract, block.byHash()));
          calls.add(ContractCalls.view(contract, "name", LATEST));
          calls.add(ContractCalls.view(contract, "symbol", LATEST));
          calls.add(ContractCalls.view(contract, "decimals", LATEST));
        });
    Iterator<Answer<ByteBuffer>> answers = rpc.send(calls, JsonFields::bytes).iterator();
    Map<ByteBuffer, Learned<EvmContract>> described = new HashMap<>();
    contracts.forEach(
        (address, block) -> {
          EvmContract contract = new EvmContract();
          contract.setAddress(address);
          contract.setItems(scope.itemsOf(Hex.of(address)));
          contract.setCreatedSinceStart(
              createdSinceStart(
                  Hex.of(address), resultOf(answers.next()), resultOf(answers.next())));
          contract.setName(ContractCalls.label(resultOf(answers.next())));
          contract.setSymbol(ContractCalls.label(resultOf(answers.next())));
          contract.setDecimals(ContractCalls.decimals(resultOf(answers.next())));
          described.put(address, new Learned<>(block.height(), contract));
        });
    return described;
  }

  private @Nullable Boolean createdSinceStart(
      String contract, @Nullable ByteBuffer codeBefore, @Nullable ByteBuffer codeAtBlock) {
    boolean existed;
    if (codeBefore != null) {
      existed = codeBefore.hasRemaining();
    } else if (genesis != null) {
      existed = genesis.contracts().contains(contract);
    } else {
      return newContracts.contains(contract) ? true : null;
    }
    if (existed) {
      return false;
    }
    ByteBuffer code =
        codeAtBlock != null
            ? codeAtBlock
            : resultOf(
                rpc.send(List.of(Call.of("eth_getCode", contract, LATEST)), JsonFields::bytes)
                    .get(0));
    // Some chains have built-in tokens that log without ever having code.
    return (code != null && code.hasRemaining()) ? true : null;
  }

  /** Each with whether one of its logs looks like a wrap. */
  private static Map<ByteBuffer, Boolean> loggingContracts(NodeBlock block) {
    Map<ByteBuffer, Boolean> addresses = new LinkedHashMap<>();
    for (List<EvmLog> logs : block.logsByTransaction()) {
      for (EvmLog log : logs) {
        LogShape shape = LogShape.of(log);
        if (shape.movesTokens()) {
          addresses.merge(log.getAddress(), shape.isWrap(), Boolean::logicalOr);
        }
      }
    }
    return addresses;
  }

  private static <T> Cache<ByteBuffer, Learned<T>> newCache() {
    return Caffeine.newBuilder().maximumSize(100_000).build();
  }
}
