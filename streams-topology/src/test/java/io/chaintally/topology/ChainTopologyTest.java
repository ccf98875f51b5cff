package io.chaintally.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.chaintally.avro.Audit;
import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.Reading;
import io.chaintally.avro.Token;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.SchemaRegistry;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

/** The core alone, with a family whose blocks are random updates drawn from their hash. */
class ChainTopologyTest {
  private static final BigInteger MAX = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);

  private record Step(String token, String address, boolean sets, BigInteger amount) {}

  @Property(seed = "1", tries = 8)
  void theLastRecordsAreThoseOfTheSurvivingBlocks(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Deque<String> chain = new ArrayDeque<>();
    Deque<List<Step>> effects = new ArrayDeque<>();
    try (Run run = new Run()) {
      for (int i = 0; i < 80; i++) {
        if (!chain.isEmpty() && random.nextInt(5) < 2) {
          run.send(FrameKind.REVERT, chain.size() - 1, chain.removeLast());
          effects.removeLast();
        } else if (!chain.isEmpty() && random.nextInt(3) == 0) {
          // Only tokens that are listed by now are audited.
          List<Step> readings =
              effects.stream()
                  .flatMap(List::stream)
                  .filter(step -> random.nextInt(4) == 0)
                  .map(
                      step -> new Step(step.token, step.address, true, new BigInteger(200, random)))
                  .toList();
          run.audit(chain.size() - 1, chain.getLast(), readings);
          effects.getLast().addAll(readings);
        } else {
          chain.add(Long.toString(random.nextLong()));
          run.send(FrameKind.APPLY, chain.size() - 1, chain.getLast());
          effects.add(new ArrayList<>(steps(chain.getLast())));
        }
      }

      Map<String, BalanceChange> last = new HashMap<>();
      for (BalanceChange change : run.read(Topic.BALANCE_CHANGES)) {
        String key = change.getToken() + change.getAddress();
        BalanceChange before = change.getErased() ? last.remove(key) : last.put(key, change);
        assertThat(change.getPreviousSequence())
            .isEqualTo(before == null ? null : before.getSequence());
        if (before != null) {
          assertThat(change.getPrevious()).isEqualTo(before.getBalance());
        }
      }
      Map<String, BigInteger> expected = new HashMap<>();
      for (Step step : Iterables.concat(effects)) {
        expected.merge(
            step.token + step.address,
            step.amount,
            (old, amount) -> step.sets ? amount : old.add(amount));
      }
      // Once an audit has made a token unreliable, a new holder's balance is not known.
      Set<String> unknown =
          Set.copyOf(Maps.filterValues(last, change -> change.getBalance() == null).keySet());
      assertThat(unknown.size()).isLessThan(Math.max(1, last.size()));
      last.keySet().removeAll(unknown);
      expected.keySet().removeAll(unknown);
      last.keySet().removeIf(key -> key.startsWith("spam"));
      expected.keySet().removeIf(key -> key.startsWith("spam"));
      assertThat(Maps.transformValues(last, change -> new BigInteger(change.getBalance())))
          .isEqualTo(expected);
    }
  }

  @Test
  void aGapInTheSequenceStopsTheStream() throws IOException {
    try (Run run = new Run()) {
      run.send(FrameKind.APPLY, 0, "1");
      run.sequence++;

      assertThatThrownBy(() -> run.send(FrameKind.APPLY, 1, "2"))
          .hasStackTraceContaining("frame 3 where 2 should be");
    }
  }

  private static List<Step> steps(String hash) {
    Random random = new Random(Long.parseLong(hash));
    List<Step> steps = new ArrayList<>();
    for (int i = random.nextInt(6); i > 0; i--) {
      String address = "holder" + random.nextInt(5);
      steps.add(
          random.nextInt(4) == 0
              ? new Step("spam", address, false, random.nextBoolean() ? MAX : MAX.negate())
              : new Step(
                  "token" + random.nextInt(3),
                  address,
                  random.nextBoolean(),
                  new BigInteger(200, random)));
    }
    return steps;
  }

  private static void decode(Frame frame, DecodedBlock block) {
    for (Step step : steps(frame.getHeader().getHash())) {
      TokenActivity token =
          block.token(
              step.token,
              () ->
                  new Token(
                      step.token,
                      "test",
                      null,
                      null,
                      null,
                      null,
                      Coverage.complete,
                      null,
                      true,
                      true,
                      false));
      if (step.sets) {
        token.set(step.address, null, step.amount);
      } else {
        token.add(step.address, step.amount);
      }
    }
  }

  @Property(seed = "5", tries = 3)
  void aDepositIsThereUntilItIsWithdrawnAlsoAcrossReverts(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Deque<Map<String, byte[]>> truths = new ArrayDeque<>(List.of(Map.of()));
    BlockDecoder.Factory decoders =
        memory ->
            (frame, block) -> {
              Map<String, byte[]> truth = new HashMap<>(truths.element());
              for (int step = 0; step < 12; step++) {
                String key = "k" + random.nextInt(8);
                if (truth.containsKey(key) || random.nextBoolean()) {
                  assertThat(memory.withdraw(key)).isEqualTo(truth.remove(key));
                } else {
                  byte[] value = {(byte) random.nextInt()};
                  truth.put(key, value);
                  memory.deposit(key, value);
                }
              }
              truths.push(truth);
            };
    try (Run run = new Run(decoders)) {
      for (int frame = 0; frame < 60; frame++) {
        if (truths.size() > 1 && random.nextInt(3) == 0) {
          truths.pop();
          run.send(FrameKind.REVERT, truths.size() - 1, "");
        } else {
          run.send(FrameKind.APPLY, truths.size() - 1, "");
        }
      }
    }
    assertThat(truths).hasSizeGreaterThan(1);
  }

  private static final class Run implements AutoCloseable {
    private final Path state = Files.createTempDirectory("topology");
    private final Topics topics = new Topics("test", 1, Map.of(), new ListedSchemas());
    private final TopologyTestDriver driver;
    private final TestInputTopic<String, Frame> frames;
    private long sequence;

    Run() throws IOException {
      this(memory -> ChainTopologyTest::decode);
    }

    Run(BlockDecoder.Factory decoders) throws IOException {
      Properties settings = new Properties();
      settings.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
      driver = new TopologyTestDriver(ChainTopology.build(topics, decoders), settings);
      frames =
          driver.createInputTopic(
              topics.name(Topic.RAW_BLOCKS),
              new StringSerializer(),
              topics.serde(Topic.RAW_BLOCKS).serializer());
    }

    void audit(long height, String hash, List<Step> readings) {
      Frame frame = new Frame();
      frame.setAudit(
          new Audit(
              Lists.transform(
                  readings,
                  step -> new Reading(step.token, step.address, Amounts.toBytes(step.amount))),
              List.of(),
              List.of()));
      send(frame, FrameKind.AUDIT, height, hash);
    }

    void send(FrameKind kind, long height, String hash) {
      send(new Frame(), kind, height, hash);
    }

    private void send(Frame frame, FrameKind kind, long height, String hash) {
      frame.setHeader(
          new FrameHeader(1, ++sequence, kind, "test", 0L, height, hash, -1L, height, false));
      frame.setParentHash("");
      frame.setTime(Instant.EPOCH.plus(Duration.ofHours(9 * height)).toString());
      frames.pipeInput("", frame);
    }

    <T extends SpecificRecord> List<T> read(Topic<T> topic) {
      return driver
          .createOutputTopic(
              topics.name(topic), new StringDeserializer(), topics.serde(topic).deserializer())
          .readValuesToList();
    }

    @Override
    public void close() throws IOException {
      driver.close();
      MoreFiles.deleteRecursively(state, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static final class ListedSchemas implements SchemaRegistry {
    private final List<Schema> schemas = new ArrayList<>();

    @Override
    public int register(String subject, Schema schema) {
      schemas.add(schema);
      return schemas.size() - 1;
    }

    @Override
    public Schema schema(int id) {
      return schemas.get(id);
    }
  }
}
