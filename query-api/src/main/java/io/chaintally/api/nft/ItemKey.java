package io.chaintally.api.nft;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The item that a path names, with its id in decimal. */
record ItemKey(String contract, String id) {
  static final String MATCHES = "contract = {contract:String} AND item_id = {id:UInt256}";

  private static final Pattern ID = Pattern.compile("([0-9]{1,78})|0x(\\p{XDigit}{1,64})");

  static ItemKey in(Reading reading, Parameters request) {
    return new ItemKey(
        requireNonNull(request.parsed("contract", reading.network().format()::address)),
        requireNonNull(request.parsed("id", ItemKey::decimal)));
  }

  Map<String, Object> parameters() {
    return Map.of("contract", contract, "id", id);
  }

  private static String decimal(String text) {
    Matcher given = ID.matcher(text);
    checkArgument(given.matches(), "an id is a whole number, decimal or as 0x and hex");
    BigInteger id =
        given.group(1) != null ? new BigInteger(text) : new BigInteger(given.group(2), 16);
    checkArgument(id.bitLength() <= 256, "an id is at most 2^256-1");
    return id.toString();
  }
}
