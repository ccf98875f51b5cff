package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.chaintally.schemas.Lookup;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Blocks, by height or by hash. */
public final class Blocks {
  public static final Parameter BLOCK = Parameter.text("block", "A block's height or hash.");

  private static final Finder.Source SOURCE =
      new Finder.Source("_blocks", "*", "0 AS ordinal, '' AS label", false);

  public record BlockInfo(
      long height,
      String hash,
      @Nullable String parentHash,
      String time,
      @Nullable Long transactions,
      @Nullable String producer,
      @Nullable String gasUsed,
      @Nullable String gasLimit,
      @Nullable String baseFee,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long chainHeight,
      @JsonInclude(JsonInclude.Include.NON_NULL) Availability.@Nullable Standing availability) {
    public static BlockInfo of(Row row) {
      return new BlockInfo(
          row.number("height"),
          row.text("hash"),
          row.textOrNull("parent_hash"),
          row.time("time").toString(),
          row.numberOrNull("transactions"),
          row.textOrNull("producer"),
          row.amount("gas_used"),
          row.amount("gas_limit"),
          row.amount("base_fee"),
          row.numberOrNull("chain_height"),
          null);
    }

    BlockInfo with(Availability.Standing standing) {
      return new BlockInfo(
          height,
          hash,
          parentHash,
          time,
          transactions,
          producer,
          gasUsed,
          gasLimit,
          baseFee,
          chainHeight,
          standing);
    }
  }

  private Blocks() {}

  public static Envelope list(Reading reading, Parameters request) {
    Window<Row> page =
        new Finder(SOURCE, Lookup.BLOCKS, "").page(reading, request, Slice.asked(request));
    return page.answer(
        reading, Availability.addTo(reading, Lists.transform(page.items(), BlockInfo::of)));
  }

  public static Envelope get(Reading reading, Parameters request) {
    return reading.answer(Availability.addTo(reading, List.of(named(reading, request))).get(0));
  }

  /** The block that the request's {@link #BLOCK} names. */
  public static BlockInfo named(Reading reading, Parameters request) {
    String text = requireNonNull(request.text(BLOCK.name())).strip();
    Long height = Longs.tryParse(text);
    if (height != null && height >= 0) {
      return at(reading, height);
    }
    String hash;
    try {
      hash = reading.network().format().hash(text);
    } catch (IllegalArgumentException e) {
      throw Problem.badParameter(
          BLOCK.name(), "expected a height or a hash, and " + e.getMessage());
    }
    BlockInfo block = withHash(reading, hash);
    if (block == null) {
      throw Problem.notFound(
          "No indexed block has this hash. It may be too old or too new, or a reorganisation replaced it.");
    }
    return block;
  }

  public static @Nullable BlockInfo withHash(Reading reading, String hash) {
    Row row =
        new Finder(SOURCE, Lookup.BLOCK_HASH, hash)
            .sift("hash = {hash:String}")
            .bind("hash", hash)
            .newest(reading);
    return row == null ? null : BlockInfo.of(row);
  }

  public static BlockInfo at(Reading reading, long height) {
    BlockInfo block = find(reading, List.of(height)).get(height);
    if (block == null) {
      throw reading.covers(height)
          ? Problem.unanswerable(
              "Block %d is not kept: the network is indexed with --scope tokens, which skips final blocks without token logs. Balances at that height can be asked for."
                  .formatted(height))
          : Problem.notFound(reading.notIndexed(height));
    }
    return block;
  }

  /** The last stored block up to an indexed height. */
  public static BlockInfo lastUpTo(Reading reading, long height) {
    Slice upTo = new Slice(0, height, true, 1, 0);
    return BlockInfo.of(new Finder(SOURCE, Lookup.BLOCKS, "").find(reading, upTo).get(0));
  }

  /** By height, for up to 10,000 of them. One that is not stored is left out. */
  public static Map<Long, BlockInfo> find(Reading reading, Collection<Long> heights) {
    List<Row> rows =
        reading.rows(
            "SELECT * FROM _blocks_at(position = {position:UInt64}) WHERE height IN {heights:Array(UInt64)}",
            Map.of("heights", Set.copyOf(heights).toString()));
    return Maps.uniqueIndex(Lists.transform(rows, BlockInfo::of), BlockInfo::height);
  }
}
