package io.chaintally.sink;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.chaintally.avro.Transfer;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A batch's rows on who owns each ERC-721 item after a block. */
final class ItemRows {
  private static final String COLLECTION = "";

  private record Item(String token, String id) {}

  private final Rows rows = new Rows("_items", "party, token, item, sequence, owner");

  Rows rows() {
    return rows;
  }

  /** Takes one block's transfers. Those of one token are in their order. */
  void add(long sequence, List<Transfer> transfers) {
    Map<Item, String> owners = new HashMap<>();
    SetMultimap<Item, String> parties = HashMultimap.create();
    for (Transfer transfer : transfers) {
      if (transfer.getItemId() != null) {
        Item item = new Item(transfer.getToken(), transfer.getItemId());
        owners.put(item, transfer.getTo());
        parties.putAll(item, List.of(COLLECTION, transfer.getFrom(), transfer.getTo()));
      }
    }
    owners.forEach(
        (item, owner) -> {
          BigInteger id = new BigInteger(item.id());
          for (String party : parties.get(item)) {
            rows.string(party).string(item.token()).uint256(id).int64(sequence).string(owner);
          }
        });
  }
}
