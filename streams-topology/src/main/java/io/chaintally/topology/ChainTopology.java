package io.chaintally.topology;

import io.chaintally.avro.Bundle;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.StoreBuilder;

/** Frames in; blocks, transfers, balance changes, totals and progress out. */
public final class ChainTopology {
  // These names are part of the stored format: Streams names its own topics after them.
  static final String FRAME_STORE = "frames";
  static final String SHARD_STORE = "balances";
  private static final String BUNDLES = "bundles";

  private ChainTopology() {}

  public static Topology build(Topics topics, BlockDecoder.Factory decoders) {
    StreamsBuilder builder = new StreamsBuilder();
    Routes routes = new Routes(topics);
    KStream<String, SpecificRecord> decoded =
        builder.stream(
                topics.name(Topic.RAW_BLOCKS),
                Consumed.with(Serdes.String(), topics.serde(Topic.RAW_BLOCKS)))
            .process(
                () -> new FrameProcessor(topics, decoders),
                Named.as("decode"),
                addStores(builder, FRAME_STORE));
    routes.attach(decoded.filterNot((key, value) -> value instanceof Bundle));
    AvroSerde<Bundle> bundleSerde =
        new AvroSerde<>(topics.registry(), topics.prefix() + BUNDLES + "-value", Bundle.class);
    routes.attach(
        decoded
            .filter((key, value) -> value instanceof Bundle)
            .mapValues(value -> (Bundle) value)
            .repartition(
                Repartitioned.with(Serdes.String(), bundleSerde)
                    .withName(BUNDLES)
                    .withNumberOfPartitions(topics.shards())
                    .withStreamPartitioner(Routes.partitioner()))
            .process(
                () -> new ShardProcessor(topics),
                Named.as("fold"),
                addStores(builder, SHARD_STORE)));
    return builder.build();
  }

  private static String[] addStores(StreamsBuilder builder, String name) {
    List<StoreBuilder<?>> stores = UndoableStore.builders(name);
    stores.forEach(builder::addStateStore);
    return stores.stream().map(StoreBuilder::name).toArray(String[]::new);
  }
}
