package io.chaintally.topology;

import com.google.common.collect.Lists;
import io.chaintally.avro.Block;
import io.chaintally.avro.Bundle;
import io.chaintally.avro.Contents;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The first step: turns each frame into its facts and a bundle of updates for every shard. */
final class FrameProcessor implements Processor<String, Frame, String, SpecificRecord> {
  /** Keeps a bundle far below the record limit, whatever a spam contract logs. */
  private static final int MAX_TOKENS_PER_BUNDLE = 2_000;

  private static final String BLOCK_NOTE = "block";
  private static final String TRANSFER_NOTE = "transfer";

  private final BlockDecoder.Factory decoders;
  private final int shards;
  private final AvroSerde<Block> blockSerde;
  private final AvroSerde<Transfer> transferSerde;

  @SuppressWarnings("NullAway.Init")
  private Output output;

  @SuppressWarnings("NullAway.Init")
  private UndoableStore store;

  @SuppressWarnings("NullAway.Init")
  private AddressCounter addresses;

  @SuppressWarnings("NullAway.Init")
  private BlockDecoder decoder;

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
    addresses = new AddressCounter(store);
    decoder = decoders.create(new DecoderMemory(store));
  }

  @Override
  public void process(Record<String, Frame> record) {
    FrameHeader header = record.value().getHeader();
    output.begin(record, header);
    store.begin(header, 0);
    Contents contents =
        switch (header.getKind()) {
          case APPLY -> apply(record.value());
          case REVERT -> revert(header);
          case MARK, AUDIT, SEED -> publish(header, null, List.of(), List.of());
        };
    contents.setAddresses(addresses.count());
    output.send("", contents);
    store.end();
  }

  private Contents apply(Frame frame) {
    DecodedBlock decoded = new DecodedBlock(frame);
    decoder.decode(frame, decoded);
    addresses.see(decoded.addresses());
    if (store.isUndoable()) {
      store.note(BLOCK_NOTE, blockSerde.encode(decoded.block()));
      decoded.transfers().forEach(each -> store.note(TRANSFER_NOTE, transferSerde.encode(each)));
    }
    output.send(Long.toString(decoded.block().getHeight()), decoded.block());
    Contents contents =
        publish(frame.getHeader(), decoded.block(), decoded.transfers(), decoded.tokens());
    decoded.stakeChanges().forEach(change -> output.send(change.getAddress(), change));
    decoded
        .stakeSnapshots()
        .forEach(snapshot -> output.send(Long.toString(snapshot.getRound()), snapshot));
    contents.setTransactions(decoded.transactions());
    contents.setStakeSnapshots(decoded.stakeSnapshots().size());
    contents.setRewardsBases(decoded.rewardsBases());
    return contents;
  }

  private Contents revert(FrameHeader header) {
    UndoableStore.Undo undo = store.revert();
    addresses.forgetKnown();
    List<Transfer> transfers = new ArrayList<>();
    for (byte[] note : Lists.reverse(undo.notes().get(TRANSFER_NOTE))) {
      Transfer transfer = transferSerde.decode(note);
      transfer.setSequence(header.getSequence());
      transfer.setRetraction(true);
      transfers.add(transfer);
    }
    Block applied = blockSerde.decode(undo.notes().get(BLOCK_NOTE).get(0));
    output.send(
        Long.toString(applied.getHeight()),
        Block.newBuilder(applied).setSequence(header.getSequence()).setRetraction(true).build());
    return publish(header, applied, transfers, List.of());
  }

  private Contents publish(
      FrameHeader header,
      @Nullable Block block,
      List<Transfer> transfers,
      Collection<TokenActivity> tokens) {
    int[] transferCounts = new int[shards];
    for (Transfer transfer : transfers) {
      output.send(transfer.getToken(), transfer);
      transferCounts[Routes.shardOf(transfer.getToken(), shards)]++;
    }
    List<List<TokenUpdates>> updates = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      updates.add(new ArrayList<>());
    }
    tokens.forEach(token -> updates.get(Routes.shardOf(token.id(), shards)).add(token.toUpdates()));
    String time = block == null ? "" : block.getTime();
    for (int shard = 0; shard < shards; shard++) {
      List<TokenUpdates> all = updates.get(shard);
      List<List<TokenUpdates>> parts =
          all.isEmpty() ? List.of(all) : Lists.partition(all, MAX_TOKENS_PER_BUNDLE);
      for (int part = 0; part < parts.size(); part++) {
        boolean last = part == parts.size() - 1;
        output.send(
            "",
            new Bundle(header, time, shard, part, last, transferCounts[shard], parts.get(part)));
      }
    }
    return new Contents(header, output.inputOffset(), block, List.of(), 0L, 0, List.of());
  }
}
