package io.chaintally.simnode.algorand;

import com.google.common.primitives.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes each round as algod's block and delta, linked to the round before. */
final class RoundWriter {
  private static final byte[] NO_KEY = new byte[32];
  private static final byte[] NO_LONG_KEY = new byte[64];

  private final AlgorandConfig config;
  private final Population population;
  private final RoundFile file;
  private final byte[] genesisHash;
  private byte[] previousHash;

  /** Writes round 0. */
  RoundWriter(AlgorandConfig config, Population population, RoundFile file) {
    this.config = config;
    this.population = population;
    this.file = file;
    genesisHash = Hashes.of("GE", population.genesisJson());
    Wire header = header(0).put("seed", genesisHash);
    previousHash = Hashes.of("BH", header.bytes());
    file.append(new Wire().put("block", header).put("cert", new Wire()).bytes(), new byte[0]);
  }

  static Wire parameters(Draft.Asset asset) {
    Wire parameters = new Wire().put("an", asset.name()).put("un", asset.unit());
    return parameters.put("dc", asset.decimals()).put("t", asset.total());
  }

  void write(Draft draft) {
    Ledger ledger = draft.ledger;
    Wire header = header(ledger.round()).put("prev", previousHash).put("earn", ledger.level());
    header.put("seed", Hashes.of("SD", previousHash)).put("prp", draft.key(draft.proposer));
    header.put("bi", Simulation.BONUS).put("fc", draft.fees()).put("pp", draft.payout);
    header.put("partupdrmv", draft.expired).put("partupdabs", draft.suspended);
    byte[] headerBytes = header.bytes();
    previousHash = Hashes.of("BH", headerBytes);

    List<Wire> payset = new ArrayList<>();
    Map<Object, Wire> ids = new LinkedHashMap<>();
    for (Draft.Entry entry : draft.entries) {
      Wire.Raw stored = Wire.Raw.of(entry.transaction().bytes());
      Wire whole = entry.transaction().put("gen", Population.GENESIS_ID).put("gh", genesisHash);
      byte[] id = Hashes.of("TX", whole.bytes());
      ids.put(id, new Wire().always("Intra", payset.size()));
      payset.add(
          entry
              .results()
              .put("txn", stored)
              .put("hgi", true)
              .put("sig", Bytes.concat(id, previousHash)));
    }
    Wire changes = new Wire();
    changes.always(
        "Accts", ledger.touchedAccounts().stream().map(number -> account(ledger, number)).toList());
    changes.always("AssetResources", ledger.touchedHoldings().isEmpty() ? null : holdings(draft));
    Wire delta = new Wire().put("Accts", changes).put("Hdr", Wire.Raw.of(headerBytes));
    delta.put("Totals", totals(ledger)).always("Txids", ids.isEmpty() ? null : ids);
    delta.always("Creatables", draft.createdAssets.isEmpty() ? null : creatables(draft));
    Wire certificate = new Wire().put("rnd", ledger.round());
    file.append(
        new Wire().put("block", header.put("txns", payset)).put("cert", certificate).bytes(),
        delta.bytes());
  }

  private Wire header(long round) {
    Instant time = config.genesisTime().plus(AlgorandConfig.ROUND_TIME.multipliedBy(round));
    Wire header = new Wire().put("rnd", round).put("ts", time.getEpochSecond());
    header
        .put("gen", Population.GENESIS_ID)
        .put("gh", genesisHash)
        .put("proto", Population.PROTOCOL);
    return header
        .put("fees", population.key(Ledger.FEE_SINK))
        .put("rwd", population.key(Ledger.POOL));
  }

  /** With the fields that stay zero here, which are most of a real delta's size. */
  private Wire account(Ledger ledger, int number) {
    Account account = ledger.get(number);
    byte[] key = population.key(number);
    byte[] voteKey = account.voteLast() == 0 ? NO_KEY : key;
    Wire wire =
        new Wire().put("Addr", key).put("AuthAddr", NO_KEY).always("Status", account.status());
    wire.always("MicroAlgos", account.microAlgos()).always("RewardsBase", account.rewardsBase());
    wire.always("VoteFirstValid", account.voteFirst()).always("VoteLastValid", account.voteLast());
    wire.put("VoteID", voteKey).put("SelectionID", voteKey).put("StateProofID", NO_LONG_KEY);
    wire.always("IncentiveEligible", account.isOnline()).put("TotalAppSchema", new Wire());
    for (String counter :
        List.of(
            "LastHeartbeat",
            "LastProposed",
            "RewardedMicroAlgos",
            "TotalAppLocalStates",
            "TotalAppParams",
            "TotalAssetParams",
            "TotalAssets",
            "TotalBoxBytes",
            "TotalBoxes",
            "TotalExtraAppPages",
            "VoteKeyDilution")) {
      wire.always(counter, 0);
    }
    return wire;
  }

  private List<Wire> holdings(Draft draft) {
    List<Wire> resources = new ArrayList<>();
    for (Ledger.Holding touched : draft.ledger.touchedHoldings()) {
      Long amount = draft.ledger.holding(touched.asset(), touched.account());
      Wire holding = new Wire().always("Deleted", amount == null);
      holding.always("Holding", amount == null ? null : new Wire().put("a", amount));
      Wire parameters = new Wire().always("Deleted", false).always("Params", null);
      for (Draft.Asset asset : draft.createdAssets) {
        if (asset.id() == touched.asset() && asset.creator() == touched.account()) {
          parameters.put("Params", parameters(asset));
        }
      }
      Wire resource =
          new Wire().put("Addr", draft.key(touched.account())).put("Aidx", touched.asset());
      resources.add(resource.put("Holding", holding).put("Params", parameters));
    }
    return resources;
  }

  private static Map<Long, Wire> creatables(Draft draft) {
    Map<Long, Wire> creatables = new TreeMap<>();
    for (Draft.Asset asset : draft.createdAssets) {
      Wire creatable = new Wire().always("Ctype", 0).put("Created", true);
      creatables.put(asset.id(), creatable.put("Creator", draft.key(asset.creator())));
    }
    return creatables;
  }

  private static Wire totals(Ledger ledger) {
    List<String> statuses = List.of("offline", "online", "notpart");
    long[] money = new long[statuses.size()];
    long[] units = new long[statuses.size()];
    for (int number = 0; number < ledger.size(); number++) {
      Account account = ledger.get(number);
      money[account.status()] += account.withRewards(ledger.level());
      units[account.status()] += account.rewardUnits();
    }
    Wire totals = new Wire().put("rwdlvl", ledger.level());
    for (int status = 0; status < statuses.size(); status++) {
      totals.put(
          statuses.get(status), new Wire().put("mon", money[status]).put("rwd", units[status]));
    }
    return totals;
  }
}
