package io.chaintally.ingest.evm;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;
import static io.chaintally.ingest.evm.ContractCalls.WORD;

import com.fasterxml.jackson.core.JsonParser;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmAsset.Standard;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.ResultReader;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Reads balances and supplies at block hashes. Thread-safe.
 *
 * <p>Each contract gets multicalls of its own. Calls within one share their gas and may write to
 * the state, so a hostile token could otherwise spoil the readings of those after it.
 */
public final class BalanceReader {
  private static final int BLOCKS_UNTIL_MULTICALL_IS_TRIED_AGAIN = 1000;
  private static final Pattern UNKNOWN_BLOCK =
      Pattern.compile("(?i)(header|block).*not found|unknown block|not .*canonical");

  private record Group(BlockId block, String contract) {}

  private final RpcClient rpc;
  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong multicallFrom = new AtomicLong();
  private final Cache<String, Boolean> hasFractions =
      Caffeine.newBuilder().maximumSize(50_000).build();

  public BalanceReader(RpcClient rpc) {
    this.rpc = rpc;
  }

  /** Throws {@link NodeException} if the node does not answer, or does not know a block. */
  public Readings read(Collection<Question> questions) {
    Readings readings = new Readings();
    readSingly(readTogether(withoutFalseItems(questions, readings), readings), readings);
    return readings;
  }

  /** How many calls it has sent so far. */
  public long calls() {
    return calls.get();
  }

  /** Runs no code, so that only the node can be the cause of an error. */
  boolean hasState(BlockId block) {
    Call call = ContractCalls.call(ZERO_ADDRESS, "0x", ContractCalls.GAS, block.parameter());
    Answer<ByteBuffer> answer = send(List.of(call), JsonFields::bytes).get(0);
    RpcError error = answer.error();
    if (error == null) {
      answer.require("a call at block " + block.height());
      return true;
    }
    if (isUnknownBlock(error)) {
      throw unknown(block, error);
    }
    return error.isRevert();
  }

  /** A contract that logs items and has fractions counts the fractions in its balanceOf. */
  private List<Question> withoutFalseItems(Collection<Question> questions, Readings readings) {
    Map<String, Boolean> fractional = new HashMap<>();
    Map<String, Question> unknown = new HashMap<>();
    for (Question question : questions) {
      EvmAsset asset = question.asset();
      if (asset.standard() == Standard.ERC721) {
        Boolean known = hasFractions.getIfPresent(asset.contract());
        if (known != null) {
          fractional.put(asset.contract(), known);
        } else {
          unknown.putIfAbsent(asset.contract(), Question.decimals(question.block(), asset));
        }
      }
    }
    readSingly(List.copyOf(unknown.values()), readings);
    unknown.forEach(
        (contract, question) -> {
          if (!readings.withoutState().contains(question.block())) {
            BigInteger decimals = readings.of(question);
            boolean has = decimals != null && decimals.signum() > 0;
            fractional.put(contract, has);
            hasFractions.put(contract, has);
          }
        });
    return questions.stream()
        .filter(
            question ->
                question.asset().standard() != Standard.ERC721
                    || !fractional.getOrDefault(question.asset().contract(), true))
        .distinct()
        .toList();
  }

  /** Returns the questions that are left. */
  private List<Question> readTogether(List<Question> questions, Readings readings) {
    List<Question> left = new ArrayList<>();
    Map<Group, List<Question>> groups = new LinkedHashMap<>();
    for (Question question : questions) {
      if (question.isNative() || question.block().height() < multicallFrom.get()) {
        left.add(question);
      } else {
        Group group = new Group(question.block(), question.asset().contract());
        groups.computeIfAbsent(group, key -> new ArrayList<>()).add(question);
      }
    }
    List<List<Question>> bundles = new ArrayList<>();
    for (List<Question> group : groups.values()) {
      if (group.size() == 1) {
        left.addAll(group);
      } else {
        bundles.addAll(Lists.partition(group, Multicall.MAX_CALLS));
      }
    }
    Iterator<Answer<ByteBuffer>> answers =
        send(Lists.transform(bundles, BalanceReader::multicall), JsonFields::bytes).iterator();
    for (List<Question> bundle : bundles) {
      Answer<ByteBuffer> whole = answers.next();
      if (whole.error() != null && whole.error().isPruned()) {
        readings.withoutState().add(bundle.get(0).block());
      }
      ByteBuffer answer = whole.result();
      if (answer != null && !answer.hasRemaining()) {
        long later = bundle.get(0).block().height() + BLOCKS_UNTIL_MULTICALL_IS_TRIED_AGAIN;
        multicallFrom.accumulateAndGet(later, Math::max);
      }
      List<BigInteger> numbers =
          answer == null ? List.of() : Multicall.numbers(answer, bundle.size());
      for (int i = 0; i < numbers.size(); i++) {
        readings.put(bundle.get(i), numbers.get(i));
      }
      left.addAll(bundle.subList(numbers.size(), bundle.size()));
    }
    return left;
  }

  /**
   * Clients have many words for running out of gas, and many for state that they lack. So an error
   * is the contract's if it comes twice, from a node that shows that it has the state.
   */
  private void readSingly(List<Question> questions, Readings readings) {
    List<Question> unclear = ask(questions, readings);
    unclear.stream()
        .map(Question::block)
        .distinct()
        .filter(block -> !hasState(block))
        .forEach(readings.withoutState()::add);
    for (Question question : ask(unclear, readings)) {
      if (question.isNative()) {
        readings.withoutState().add(question.block());
      }
    }
  }

  /** Returns the questions whose errors do not tell their cause. */
  private List<Question> ask(List<Question> questions, Readings readings) {
    List<Question> asked =
        questions.stream().filter(each -> !readings.withoutState().contains(each.block())).toList();
    Iterator<Answer<ByteBuffer>> answers =
        send(Lists.transform(asked, Question::call), BalanceReader::firstWord).iterator();
    List<Question> unclear = new ArrayList<>();
    for (Question question : asked) {
      Answer<ByteBuffer> answer = answers.next();
      RpcError error = answer.error();
      if (error == null) {
        ByteBuffer result = answer.require("a balance at block " + question.block().height());
        if (result.remaining() == WORD || (question.isNative() && result.hasRemaining())) {
          readings.put(question, Amounts.unsigned(result));
        }
      } else if (error.isPruned()) {
        readings.withoutState().add(question.block());
      } else if (isUnknownBlock(error)) {
        throw unknown(question.block(), error);
      } else if (!error.isRevert()) {
        unclear.add(question);
      }
    }
    return unclear;
  }

  private <T> List<Answer<T>> send(List<Call> batch, ResultReader<T> reader) {
    calls.addAndGet(batch.size());
    return rpc.send(batch, reader);
  }

  private static Call multicall(List<Question> bundle) {
    Question first = bundle.get(0);
    return Multicall.call(
        first.asset().contract(),
        Lists.transform(bundle, Question::input),
        first.block().parameter());
  }

  /** Some honest contracts return more than a word, and a hostile one's megabytes are not kept. */
  private static ByteBuffer firstWord(JsonParser json) throws IOException {
    ByteBuffer all = JsonFields.bytes(json);
    return all.remaining() <= WORD ? all : ByteBuffer.wrap(Buffers.toArray(all.slice(0, WORD)));
  }

  /** A contract chooses the message of its revert. */
  private static boolean isUnknownBlock(RpcError error) {
    return !error.isRevert() && !error.isPruned() && UNKNOWN_BLOCK.matcher(error.message()).find();
  }

  private static NodeException unknown(BlockId block, RpcError error) {
    return new NodeException(
        "the node does not know block %d with the hash %s: %s"
            .formatted(block.height(), block.hash(), error));
  }
}
