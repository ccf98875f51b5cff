package io.chaintally.schemas;

import com.google.common.collect.ImmutableList;
import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Block;
import io.chaintally.avro.BlockLink;
import io.chaintally.avro.Contents;
import io.chaintally.avro.Frame;
import io.chaintally.avro.Inclusion;
import io.chaintally.avro.Indexed;
import io.chaintally.avro.IngestState;
import io.chaintally.avro.LockedBalance;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.Price;
import io.chaintally.avro.Progress;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.Transfer;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** One of a network's topics: its name, the type of its values and how it is kept. */
public record Topic<T extends SpecificRecord>(String suffix, Class<T> type, Layout layout) {
  public Schema schema() {
    return AvroSerde.schemaOf(type);
  }

  public enum Layout {
    /** One partition, trimmed behind the sink. */
    SINGLE,
    /** One partition per shard, trimmed behind the sink. */
    SHARDED,
    /** One partition that keeps the last record of each key for good. */
    COMPACTED,
    /** One partition under Kafka's own retention, for what can be made again if it is lost. */
    EXPIRING
  }

  public static final Topic<Frame> RAW_BLOCKS =
      new Topic<>("raw-blocks", Frame.class, Layout.SINGLE);
  public static final Topic<Block> BLOCKS = new Topic<>("blocks", Block.class, Layout.SINGLE);
  public static final Topic<Contents> CONTENTS =
      new Topic<>("contents", Contents.class, Layout.SINGLE);
  public static final Topic<Transfer> TRANSFERS =
      new Topic<>("transfers", Transfer.class, Layout.SHARDED);
  public static final Topic<BalanceChange> BALANCE_CHANGES =
      new Topic<>("balance-changes", BalanceChange.class, Layout.SHARDED);
  public static final Topic<TokenTotals> TOKEN_TOTALS =
      new Topic<>("token-totals", TokenTotals.class, Layout.SHARDED);
  public static final Topic<Progress> PROGRESS =
      new Topic<>("progress", Progress.class, Layout.SHARDED);
  public static final Topic<LockedBalance> LOCKED_BALANCES =
      new Topic<>("locked-balances", LockedBalance.class, Layout.SINGLE);
  public static final Topic<StakeChange> STAKE_CHANGES =
      new Topic<>("stake-changes", StakeChange.class, Layout.SINGLE);
  public static final Topic<StakeSnapshot> STAKE_SNAPSHOTS =
      new Topic<>("stake-snapshots", StakeSnapshot.class, Layout.SINGLE);
  public static final Topic<Token> TOKENS = new Topic<>("tokens", Token.class, Layout.COMPACTED);
  public static final Topic<NftMetadata> NFT_METADATA =
      new Topic<>("nft-metadata", NftMetadata.class, Layout.EXPIRING);
  public static final Topic<Inclusion> AVAILABILITY =
      new Topic<>("availability", Inclusion.class, Layout.EXPIRING);
  public static final Topic<Indexed> INDEXED =
      new Topic<>("indexed", Indexed.class, Layout.COMPACTED);
  public static final Topic<IngestState> INGEST_STATE =
      new Topic<>("ingest-state", IngestState.class, Layout.COMPACTED);
  public static final Topic<BlockLink> INGEST_LINKS =
      new Topic<>("ingest-links", BlockLink.class, Layout.COMPACTED);

  /** Under {@link Topics#KEPT}, and so not one of {@link #ALL}. */
  public static final Topic<Price> PRICES = new Topic<>("prices", Price.class, Layout.COMPACTED);

  public static final ImmutableList<Topic<?>> ALL =
      ImmutableList.of(
          RAW_BLOCKS,
          BLOCKS,
          CONTENTS,
          TRANSFERS,
          BALANCE_CHANGES,
          TOKEN_TOTALS,
          PROGRESS,
          LOCKED_BALANCES,
          STAKE_CHANGES,
          STAKE_SNAPSHOTS,
          TOKENS,
          NFT_METADATA,
          AVAILABILITY,
          INDEXED,
          INGEST_STATE,
          INGEST_LINKS);
}
