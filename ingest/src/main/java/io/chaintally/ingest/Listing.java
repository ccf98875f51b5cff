package io.chaintally.ingest;

import com.google.common.collect.Table;
import io.chaintally.avro.Coverage;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the index lists after one frame. Any method may fail with any unchecked exception. */
public interface Listing {
  /** The index as it is now. */
  interface Source {
    /** Null before the first block. */
    @Nullable Listing current();
  }

  /**
   * A token that has balances.
   *
   * @param supply the sum of its known balances
   * @param size a rough count of its rows
   */
  record Token(
      String id,
      String standard,
      @Nullable Integer decimals,
      Coverage coverage,
      BigInteger supply,
      long size) {}

  /**
   * Some of a token's holders.
   *
   * @param hasUnknown whether any balance of the token is null
   */
  record Sample(Set<String> addresses, boolean hasUnknown) {}

  /** Only the last page can be empty. */
  record Page(List<String> addresses, boolean last) {}

  long sequence();

  long height();

  String hash();

  /** The tokens that a later frame than this one changed, the latest first. */
  List<Token> movedAfter(long sequence, int limit);

  /** In the order of their ids. */
  List<Token> tokensAfter(String id, int limit);

  List<Token> tokens(Collection<String> ids);

  /**
   * For each token that has had holders, a few each of the largest, of the latest to move, and of
   * those that follow an address.
   */
  Map<String, Sample> samples(List<Token> tokens, String fromAddress);

  /** In the order of their addresses: all who ever held it, or those whose balance is null. */
  Page holdersAfter(String token, String address, boolean onlyUnknown, int limit);

  /** By token and address. Balances that are null, or were never moved, are left out. */
  Table<String, String, BigInteger> balances(Set<String> tokens, Set<String> addresses);

  /** The sum of its transfers to the zero address. */
  BigInteger burnt(String token);
}
