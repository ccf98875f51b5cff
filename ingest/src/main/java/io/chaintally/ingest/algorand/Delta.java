package io.chaintally.ingest.algorand;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandAsset;
import io.chaintally.avro.AlgorandHolding;
import io.chaintally.avro.AlgorandRound;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A round's state delta: the new value of everything that the round touched. */
final class Delta {
  private static final long ASSET = 0;

  private final Fields fields;
  private final Fields changes;
  private final List<Fields> assetChanges;

  Delta(Packed delta) {
    fields = delta.fields();
    changes = fields.get("Accts").fields();
    assetChanges = changes.get("AssetResources").items().stream().map(Packed::fields).toList();
  }

  BlockHeader header() {
    return BlockHeader.of(fields.get("Hdr").fields());
  }

  /** The ids of the top-level transactions, by their position in the block. */
  Map<Long, ByteBuffer> transactionIds() {
    Map<Long, ByteBuffer> ids = new HashMap<>();
    for (Map.Entry<Packed, Packed> entry : fields.get("Txids").entries()) {
      ids.put(entry.getValue().fields().get("Intra").unsigned(), entry.getKey().buffer());
    }
    return ids;
  }

  void addTo(AlgorandRound round) {
    Fields online = fields.get("Totals").fields().get("online").fields();
    round.setOnlineMoney(online.get("mon").quantity());
    round.setOnlineUnits(online.get("rwd").quantity());
    round.setAccounts(changes.get("Accts").items().stream().map(Delta::account).toList());
    round.setHoldings(holdings());
    round.setAssets(assets());
  }

  private static AlgorandAccount account(Packed packed) {
    Fields account = packed.fields();
    return Quantities.account(
        account.get("Addr").address(),
        account.get("Status").unsigned(),
        account.get("MicroAlgos").unsigned(),
        account.get("RewardsBase").unsigned(),
        account.get("VoteFirstValid").unsigned(),
        account.get("VoteLastValid").unsigned());
  }

  private List<AlgorandHolding> holdings() {
    List<AlgorandHolding> holdings = new ArrayList<>();
    for (Fields change : assetChanges) {
      Fields wrapper = change.get("Holding").fields();
      boolean deleted = wrapper.get("Deleted").isTrue();
      // Nil says nothing of the holding, whereas an empty map is a balance of zero.
      if (deleted || !wrapper.get("Holding").isNil()) {
        Packed amount = deleted ? Packed.NIL : wrapper.get("Holding").fields().get("a");
        holdings.add(
            new AlgorandHolding(
                change.get("Addr").address(), change.get("Aidx").quantity(), amount.quantity()));
      }
    }
    return holdings;
  }

  private List<AlgorandAsset> assets() {
    Set<Long> created = createdAssets();
    List<AlgorandAsset> assets = new ArrayList<>();
    for (Fields change : assetChanges) {
      Packed shown = change.get("Params").fields().get("Params");
      if (!shown.isNil()) {
        Fields parameters = shown.fields();
        long id = change.get("Aidx").unsigned();
        assets.add(
            new AlgorandAsset(
                Quantities.bytes(id),
                created.contains(id),
                parameters.get("an").buffer(),
                parameters.get("un").buffer(),
                (int) parameters.get("dc").unsigned()));
      }
    }
    return assets;
  }

  private Set<Long> createdAssets() {
    Set<Long> created = new HashSet<>();
    for (Map.Entry<Packed, Packed> entry : fields.get("Creatables").entries()) {
      Fields creatable = entry.getValue().fields();
      if (creatable.get("Ctype").unsigned() == ASSET && creatable.get("Created").isTrue()) {
        created.add(entry.getKey().unsigned());
      }
    }
    return created;
  }
}
