package io.chaintally.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Block;
import io.chaintally.avro.Bundle;
import io.chaintally.avro.Contents;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.MemoryEntry;
import io.chaintally.avro.Reading;
import io.chaintally.avro.StoreSeed;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Buffers;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The first step: turns each frame into its facts and a bundle of updates for every shard. */
final class FrameProcessor implements Processor<String, Frame, String, SpecificRecord> {
  private static final String TOP_BLOCK_TIME = "B";
  private static final String BLOCK_NOTE = "block";
  private static final String TRANSFER_NOTE = "transfer";
  private static final String AUDIT_NOTE = "audit";

  private final BlockDecoder.Factory decoders;
  private final int shards;
  private final AvroSerde<Block> blockSerde;
  private final AvroSerde<Transfer> transferSerde;
  private final Map<String, MemoryEntry> written = new LinkedHashMap<>();

  @SuppressWarnings("NullAway.Init")
  private Output output;

  @SuppressWarnings("NullAway.Init")
  private UndoableStore store;

  @SuppressWarnings("NullAway.Init")
  private AddressCounter addresses;

  @SuppressWarnings("NullAway.Init")
  private Supplier<BlockDecoder> decoder;

  FrameProcessor(Topics topics, BlockDecoder.Factory decoders) {
    this.decoders = decoders;
    shards = topics.shards();
    blockSerde = topics.serde(Topic.BLOCKS);
    transferSerde = topics.serde(Topic.TRANSFERS);
  }

  @Override
  public void init(ProcessorContext<String, SpecificRecord> context) {
    output = new Output(context);
    store = UndoableStore.open(context, ChainTopology.FRAME_STORE);
    store.listen(
        (key, value) ->
            written.put(key, new MemoryEntry(key, value == null ? null : ByteBuffer.wrap(value))));
    addresses = new AddressCounter(store);
    // Not before the first block, since seeds may still fill the store that it reads.
    decoder = Suppliers.memoize(() -> decoders.create(new DecoderMemory(store)));
  }

  @Override
  public void process(Record<String, Frame> record) {
    Frame frame = record.value();
    FrameHeader header = frame.getHeader();
    output.begin(record, header);
    store.begin(header, 0);
    written.clear();
    Contents contents =
        new Contents(
            header,
            output.inputOffset(),
            null,
            List.of(),
            0L,
            0,
            List.of(),
            List.of(),
            List.of(),
            0);
    Bundles bundles = new Bundles(header, shards);
    List<Bundle> work =
        switch (header.getKind()) {
          case APPLY -> apply(frame, contents, bundles);
          case REVERT -> revert(contents, bundles);
          case MARK -> bundles.ofBlock("", List.of(), List.of());
          case AUDIT -> audit(frame, bundles);
          case SEED -> seed(frame, bundles);
        };
    work.forEach(bundle -> output.send("", bundle));
    contents.setAddresses(addresses.count());
    contents.setMemory(List.copyOf(written.values()));
    output.send("", contents);
    store.end();
  }

  private List<Bundle> apply(Frame frame, Contents contents, Bundles bundles) {
    DecodedBlock decoded = new DecodedBlock(frame);
    decoder.get().decode(frame, decoded);
    if (frame.getAudit() != null) {
      decoded.apply(frame.getAudit());
    }
    Block block = decoded.block();
    addresses.see(decoded.addresses());
    store.put(TOP_BLOCK_TIME, store.get(TOP_BLOCK_TIME), block.getTime().getBytes(UTF_8));
    if (store.isUndoable()) {
      store.note(BLOCK_NOTE, blockSerde.encode(block));
      decoded.transfers().forEach(each -> store.note(TRANSFER_NOTE, transferSerde.encode(each)));
    }
    send(block, decoded.transfers());
    decoded.stakeChanges().forEach(change -> output.send(change.getAddress(), change));
    decoded
        .stakeSnapshots()
        .forEach(snapshot -> output.send(Long.toString(snapshot.getRound()), snapshot));
    decoded
        .lockedBalances()
        .forEach(locked -> output.send(locked.getToken() + "/" + locked.getAddress(), locked));
    contents.setLockedBalances(decoded.lockedBalances().size());
    contents.setBlock(block);
    contents.setTransactions(decoded.transactions());
    contents.setStakeSnapshots(decoded.stakeSnapshots().size());
    contents.setRewardsBases(decoded.rewardsBases());
    return bundles.ofBlock(block.getTime(), decoded.transfers(), decoded.tokens());
  }

  private List<Bundle> revert(Contents contents, Bundles bundles) {
    long sequence = contents.getHeader().getSequence();
    UndoableStore.Undo undo = store.revert();

    List<Transfer> transfers = new ArrayList<>();
    for (byte[] note : Lists.reverse(undo.notes().get(TRANSFER_NOTE))) {
      Transfer transfer = transferSerde.decode(note);
      transfer.setSequence(sequence);
      transfer.setRetraction(true);
      transfers.add(transfer);
    }
    Block applied = blockSerde.decode(undo.notes().get(BLOCK_NOTE).get(0));
    send(Block.newBuilder(applied).setSequence(sequence).setRetraction(true).build(), transfers);
    contents.setBlock(applied);
    contents.setRevertedAudits(Lists.transform(undo.notes().get(AUDIT_NOTE), Longs::fromByteArray));
    return bundles.ofBlock(applied.getTime(), transfers, List.of());
  }

  private List<Bundle> audit(Frame frame, Bundles bundles) {
    store.note(AUDIT_NOTE, Longs.toByteArray(frame.getHeader().getSequence()));
    String time = new String(requireNonNull(store.get(TOP_BLOCK_TIME)).value(), UTF_8);
    Audit audit = requireNonNull(frame.getAudit());
    addresses.see(Set.copyOf(Lists.transform(audit.getReadings(), Reading::getAddress)));
    return bundles.ofAudit(time, audit);
  }

  private List<Bundle> seed(Frame frame, Bundles bundles) {
    StoreSeed seed = requireNonNull(frame.getSeed());
    for (MemoryEntry entry : seed.getMemory()) {
      store.seed(
          entry.getKey(),
          frame.getHeader().getSequence(),
          Buffers.toArray(requireNonNull(entry.getValue())));
    }
    return bundles.ofSeed(seed);
  }

  private void send(Block block, List<Transfer> transfers) {
    output.send(Long.toString(block.getHeight()), block);
    transfers.forEach(transfer -> output.send(transfer.getToken(), transfer));
  }
}
