package io.chaintally.topology;

import io.chaintally.avro.Bundle;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.Progress;
import io.chaintally.avro.StoreSeed;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The second step: keeps the balances of one shard's tokens, and reports each frame when done. */
final class ShardProcessor implements Processor<String, Bundle, String, SpecificRecord> {
  private static final String UNFINISHED_PROGRESS = "p";

  private final int shards;
  private final AvroSerde<Progress> progressSerde;
  private final ShardState.Serdes serdes;

  @SuppressWarnings("NullAway.Init")
  private Output output;

  @SuppressWarnings("NullAway.Init")
  private UndoableStore store;

  ShardProcessor(Topics topics) {
    shards = topics.shards();
    progressSerde = topics.serde(Topic.PROGRESS);
    serdes = ShardState.Serdes.of(topics);
  }

  @Override
  public void init(ProcessorContext<String, SpecificRecord> context) {
    output = new Output(context);
    store = UndoableStore.open(context, ChainTopology.SHARD_STORE);
  }

  @Override
  public void process(Record<String, Bundle> record) {
    Bundle bundle = record.value();
    output.begin(record, bundle.getHeader());
    store.begin(bundle.getHeader(), bundle.getPart());
    // A commit, and so a restart, can fall between the parts of a frame.
    UndoableStore.Entry unfinished = bundle.getPart() == 0 ? null : store.get(UNFINISHED_PROGRESS);
    Progress progress =
        unfinished == null ? newProgress(bundle) : progressSerde.decode(unfinished.value());
    ShardState state = new ShardState(store, serdes);
    ShardOutput shardOutput = new ShardOutput(output, bundle, progress);
    if (bundle.getHeader().getKind() == FrameKind.REVERT) {
      Retraction.publish(state.revert(), shardOutput);
    }
    StoreSeed seed = bundle.getSeed();
    if (seed != null) {
      state.seed(seed);
      seed.getTotals().forEach(totals -> shardOutput.send(totals.getToken()));
    }
    for (TokenUpdates updates : bundle.getTokens()) {
      new TokenFold(state, shardOutput, updates).apply();
    }
    if (bundle.getLast()) {
      output.send(Integer.toString(bundle.getShard()), progress);
    } else {
      store.put(
          UNFINISHED_PROGRESS, store.get(UNFINISHED_PROGRESS), progressSerde.encode(progress));
    }
    store.end();
  }

  private Progress newProgress(Bundle bundle) {
    FrameHeader header = bundle.getHeader();
    return new Progress(
        header.getEpoch(),
        header.getSequence(),
        header.getKind(),
        header.getHeight(),
        header.getHash(),
        header.getFinalHeight(),
        bundle.getShard(),
        shards,
        bundle.getTransfers(),
        0,
        0);
  }
}
