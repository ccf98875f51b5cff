package io.chaintally.topology;

import com.google.common.collect.Lists;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Bundle;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.SeedBalance;
import io.chaintally.avro.SeedDay;
import io.chaintally.avro.StoreSeed;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Transfer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Cuts a frame's work into bundles: at least one for every shard. */
record Bundles(FrameHeader header, int shards) {
  /** Keeps a bundle far below the record limit, whatever a spam contract logs. */
  private static final int MAX_TOKENS = 2_000;

  List<Bundle> ofBlock(String time, List<Transfer> transfers, Collection<TokenActivity> tokens) {
    int[] transferCounts = new int[shards];
    transfers.forEach(transfer -> transferCounts[Routes.shardOf(transfer.getToken(), shards)]++);
    List<List<TokenActivity>> byShard = split(tokens, TokenActivity::id);
    List<Bundle> bundles = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      List<TokenUpdates> all = byShard.get(shard).stream().map(TokenActivity::toUpdates).toList();
      List<List<TokenUpdates>> parts =
          all.isEmpty() ? List.of(all) : Lists.partition(all, MAX_TOKENS);
      for (int part = 0; part < parts.size(); part++) {
        boolean last = part == parts.size() - 1;
        bundles.add(
            new Bundle(
                header, time, shard, part, last, transferCounts[shard], parts.get(part), null));
      }
    }
    return bundles;
  }

  /** The shards know each token, so only its id is given. */
  List<Bundle> ofAudit(String time, Audit audit) {
    Map<String, TokenActivity> tokens = new LinkedHashMap<>();
    TokenActivity.addAll(audit, id -> tokens.computeIfAbsent(id, Bundles::byId));
    return ofBlock(time, List.of(), tokens.values());
  }

  List<Bundle> ofSeed(StoreSeed seed) {
    List<List<TokenTotals>> totals = split(seed.getTotals(), each -> each.getToken().getId());
    List<List<SeedDay>> days = split(seed.getDays(), SeedDay::getToken);
    List<List<SeedBalance>> balances = split(seed.getBalances(), SeedBalance::getToken);
    List<Bundle> bundles = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      StoreSeed own =
          new StoreSeed(List.of(), totals.get(shard), days.get(shard), balances.get(shard));
      bundles.add(new Bundle(header, "", shard, 0, true, 0, List.of(), own));
    }
    return bundles;
  }

  private <T> List<List<T>> split(Collection<T> items, Function<T, String> token) {
    List<List<T>> byShard = Stream.<List<T>>generate(ArrayList::new).limit(shards).toList();
    items.forEach(item -> byShard.get(Routes.shardOf(token.apply(item), shards)).add(item));
    return byShard;
  }

  private static TokenActivity byId(String id) {
    Token token = new Token();
    token.setId(id);
    token.setStandard("");
    token.setCoverage(Coverage.partial);
    return new TokenActivity(token);
  }
}
