package io.chaintally.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Update;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.ingest.hathor.HathorSource;
import io.chaintally.schemas.Amounts;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import io.chaintally.simnode.hathor.Move;
import io.chaintally.topology.hathor.HathorDecoder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;

/** The source and the decoder without Kafka, which lets them meet many more chains. */
class HathorDecoderTest {
  private record MapMemory(NavigableMap<String, byte[]> entries) implements BlockDecoder.Memory {
    @Override
    public byte[] get(String key) {
      return entries.get(key);
    }

    @Override
    public void put(String key, byte[] value) {
      entries.put(key, value);
    }

    @Override
    public void delete(String key) {
      entries.remove(key);
    }

    @Override
    public Map<String, byte[]> withPrefix(String prefix) {
      Map<String, byte[]> found = new LinkedHashMap<>();
      entries
          .subMap(prefix, prefix + "~")
          .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
      return found;
    }
  }

  private final MapMemory memory = new MapMemory(new TreeMap<>());
  private final Map<List<String>, BigInteger> balances = new HashMap<>();
  private final Map<List<String>, String> locked = new HashMap<>();
  private final Map<String, String> standards = new HashMap<>();

  @BeforeTry
  void forget() {
    Stream.of(memory.entries(), balances, locked, standards).forEach(Map::clear);
  }

  @Property(tries = 12, seed = "8")
  void afterEveryMoveItHasTheLedgerWheneverItWasRestarted(@ForAll long seed) {
    Random random = new Random(seed);
    HathorChain chain = new HathorChain(HathorConfig.small(seed), random.nextInt(150));
    Map<Long, HathorTruth> truths = new HashMap<>();
    for (int i = 0; i < 250; i++) {
      HathorTruth truth = chain.truth();
      truths.put(truth.step(), truth);
      chain.play(1);
    }
    BlockDecoder decoder = new HathorDecoder(memory);
    for (Frame frame : frames(chain)) {
      decoder = random.nextInt(10) == 0 ? new HathorDecoder(memory) : decoder;
      DecodedBlock block = decode(decoder, frame);
      HathorTruth truth = truths.get(frame.getHeader().getHeight());
      if (truth != null) {
        assertThat(rows()).isEqualTo(Set.copyOf(truth.rows()));
        assertThat(block.block().getChainHeight()).isEqualTo(truth.bestHeight());
        assertThat(block.block().getTime()).isEqualTo(truth.time().toString());
        assertThat(truth.tokens().keySet()).noneMatch(uid -> "deleted".equals(standards.get(uid)));
      }
    }
  }

  @Example
  void locksThatCanNeverHoldAgainAreForgotten() {
    HathorChain chain = new HathorChain(HathorConfig.small(1));
    chain.play(Collections.nCopies(1_300, Move.MINE).toArray(Move[]::new));
    BlockDecoder decoder = new HathorDecoder(memory);
    frames(chain).forEach(frame -> decode(decoder, frame));

    assertThat(rows()).isEqualTo(Set.copyOf(chain.truth().rows()));
    assertThat(memory.withPrefix("l")).hasSize(1_000 + chain.config().rewardLock());
  }

  @Example
  void aContractsTokenGoesWithItsExecution() {
    HathorChain chain = new HathorChain(HathorConfig.small(3));
    chain.play(50);
    Set<String> gone = new HashSet<>();
    for (int i = 0; i < 60; i++) {
      chain.play(Move.CALL_CONTRACT, Move.MINE);
      gone.addAll(chain.truth().tokens().keySet());
      chain.play(i % 2 == 0 ? Move.WIN_CONFLICT : Move.REORGANISE);
    }
    chain.play(Move.MINE);
    Set<String> living = chain.truth().tokens().keySet();
    gone.removeAll(living);
    BlockDecoder decoder = new HathorDecoder(memory);
    frames(chain).forEach(frame -> decode(decoder, frame));

    assertThat(gone).isNotEmpty().allMatch(uid -> standards.get(uid).equals("deleted"));
    assertThat(living).isNotEmpty().allMatch(uid -> standards.get(uid).matches("deposit|fee"));
  }

  private DecodedBlock decode(BlockDecoder decoder, Frame frame) {
    DecodedBlock block = new DecodedBlock(frame);
    decoder.decode(frame, block);
    for (TokenActivity activity : block.tokens()) {
      TokenUpdates updates = activity.toUpdates();
      standards.put(activity.id(), updates.getToken().getStandard());
      for (Update update : updates.getUpdates()) {
        BigInteger balance =
            balances.merge(
                List.of(activity.id(), update.getAddress()),
                Amounts.signed(update.getAmount()),
                BigInteger::add);
        assertThat(balance).isNotNegative();
      }
    }
    block
        .lockedBalances()
        .forEach(each -> locked.put(List.of(each.getToken(), each.getAddress()), each.getLocked()));
    locked.forEach(
        (key, amount) ->
            assertThat(new BigInteger(amount)).isBetween(BigInteger.ZERO, balances.get(key)));
    return block;
  }

  private Set<List<String>> rows() {
    return balances.entrySet().stream()
        .filter(each -> each.getValue().signum() > 0)
        .map(
            each ->
                List.of(
                    each.getKey().get(0),
                    each.getKey().get(1),
                    each.getValue().toString(),
                    locked.getOrDefault(each.getKey(), "0")))
        .collect(Collectors.toSet());
  }

  private static List<Frame> frames(HathorChain chain) {
    List<Frame> frames = new ArrayList<>();
    long last = chain.truth().step();
    try (HathorNode node = new HathorNode(chain);
        HathorSource source = new HathorSource(HathorSettings.of(node.url()))) {
      source.open(Map.of(), 0);
      while (frames.size() <= last) {
        long head = source.head().height();
        for (SourceBlock step : source.fetch(frames.size(), (int) (head + 1 - frames.size()))) {
          step.frame()
              .setHeader(
                  new FrameHeader(
                      1,
                      step.height(),
                      FrameKind.APPLY,
                      "hathor",
                      0L,
                      step.height(),
                      step.hash(),
                      head,
                      head,
                      false));
          frames.add(step.frame());
        }
        source.committed(head);
      }
    }
    return frames;
  }
}
