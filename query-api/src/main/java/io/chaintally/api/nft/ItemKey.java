package io.chaintally.api.nft;

import static java.util.Objects.requireNonNull;

import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.explorer.NftItems;
import java.util.Map;

/** The item that a path names, with its id in decimal. */
record ItemKey(String contract, String id) {
  static final String MATCHES = "contract = {contract:String} AND item_id = {id:UInt256}";

  static ItemKey in(Reading reading, Parameters request) {
    return new ItemKey(
        requireNonNull(request.parsed("contract", reading.network().format()::address)),
        requireNonNull(request.parsed("id", NftItems::id)));
  }

  Map<String, Object> parameters() {
    return Map.of("contract", contract, "id", id);
  }
}
