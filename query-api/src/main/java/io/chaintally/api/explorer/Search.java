package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.chaintally.api.Blocks;
import io.chaintally.api.Envelope;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.api.explorer.NftCollections.NftCollection;
import io.chaintally.chains.ChainFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One box for everything: the text is tried as each thing that it could name. */
public final class Search {
  private static final int MAX_RESULTS = 20;

  private static final String BY_NAME =
      Tokens.MATCHING
          + """
          ORDER BY lowerUTF8(ifNull(symbol, '')) = prefix OR lowerUTF8(ifNull(name, '')) = prefix DESC,
              known_holders DESC, transfers DESC, token
          LIMIT 1 BY ifNull(contract, token), standard LIMIT %d
          """
              .formatted(MAX_RESULTS);

  /**
   * Something that was found.
   *
   * @param type block, transaction, address, token, collection or item
   * @param id what that type's route takes
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Result(
      String type,
      String id,
      @Nullable Long height,
      @Nullable String name,
      @Nullable String symbol) {}

  private final Reading reading;
  private final Map<List<String>, Result> results = new LinkedHashMap<>();

  private Search(Reading reading) {
    this.reading = reading;
  }

  static Envelope get(Reading reading, Parameters request) {
    String text = Strings.nullToEmpty(request.text("q")).strip();
    if (text.isEmpty()) {
      throw Problem.badParameter("q", "give a height, a hash, an address or a token's name");
    }
    Map<String, Object> prefix = Tokens.searchFor("q", text);
    ChainFormat format = reading.network().format();
    reading.indexedHeight();
    Search search = new Search(reading);
    Optional.ofNullable(Longs.tryParse(text)).filter(reading::covers).ifPresent(search::addHeight);
    Optional<String> hash = spelt(text, format::hash);
    Optional<String> address = spelt(text, format::address);
    hash.ifPresent(search::addHash);
    spelt(text, format::token).ifPresent(search::addToken);
    address.ifPresent(found -> search.add(new Result("address", found, null, null, null)));
    // A token that is named like a hash or an address only wants to be mistaken for it.
    if (hash.isEmpty() && address.isEmpty()) {
      reading.rows(BY_NAME, prefix).forEach(row -> search.add(TokenInfo.of(row, row)));
    }
    return reading.answer(search.results.values().stream().limit(MAX_RESULTS).toList());
  }

  private void addHeight(long height) {
    Blocks.find(reading, List.of(height)).values().forEach(this::add);
  }

  private void addHash(String hash) {
    TransactionInfo transaction =
        reading.network().scope().isFull() ? Transactions.withHash(reading, hash) : null;
    if (transaction != null) {
      add(new Result("transaction", hash, transaction.height(), null, null));
    } else {
      Optional.ofNullable(Blocks.withHash(reading, hash)).ifPresent(this::add);
    }
  }

  private void addToken(String id) {
    List<String> parts = Splitter.on(':').splitToList(id);
    NftCollection collection =
        spelt(parts.get(0), reading.network().format()::address)
            .map(contract -> NftCollections.find(reading, contract))
            .orElse(null);
    if (collection != null && parts.size() == 2) {
      spelt(parts.get(1), NftItems::id)
          .map(item -> NftItems.find(reading, collection, item))
          .ifPresent(
              item -> add(new Result("item", id, null, item.collectionName(), item.symbol())));
    }
    Tokens.find(reading, List.of(id)).values().forEach(this::add);
    if (collection != null) {
      add(
          new Result(
              "collection", collection.contract(), null, collection.name(), collection.symbol()));
    }
  }

  private void add(Blocks.BlockInfo block) {
    add(new Result("block", Long.toString(block.height()), block.height(), null, null));
  }

  private void add(TokenInfo token) {
    add(
        Set.of(NftCollections.ERC721, NftCollections.ERC1155).contains(token.standard())
            ? new Result(
                "collection", requireNonNull(token.contract()), null, token.name(), token.symbol())
            : new Result("token", token.id(), null, token.name(), token.symbol()));
  }

  private void add(Result result) {
    results.putIfAbsent(List.of(result.type(), result.id()), result);
  }

  private static Optional<String> spelt(String text, UnaryOperator<String> canonical) {
    try {
      return Optional.of(canonical.apply(text));
    } catch (IllegalArgumentException somethingElse) {
      return Optional.empty();
    }
  }
}
