package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Cursor;
import io.chaintally.api.Envelope;
import io.chaintally.api.Holders;
import io.chaintally.api.Page;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.api.Window;
import io.chaintally.api.explorer.NftCollections.NftCollection;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The items of NFT collections, and who owns them. An item is known from its first transfer on. */
public final class NftItems {
  private static final Pattern ID = Pattern.compile("([0-9]{1,78})|0x([0-9a-fA-F]{1,64})");

  /** Both take a condition on the id, a direction and a limit. */
  private static final String UNIQUE_ITEMS =
      """
      SELECT item, owner FROM _items_at(position = {position:UInt64})
      WHERE party = '' AND token = {token:String} AND %1$s
      ORDER BY party %2$s, token %2$s, item %2$s, sequence DESC LIMIT 1 BY item LIMIT %3$d
      """;

  private static final String SHARED_ITEMS =
      """
      SELECT *, toUInt256OrZero(splitByChar(':', token)[2]) AS item
      FROM _tokens_at(position = {position:UInt64})
      WHERE startsWith(token, {prefix:String}) AND standard = 'erc1155' AND %1$s
      ORDER BY item %2$s LIMIT %3$d
      """;

  /** The collection's row decides, since a contract can name another sender than the owner. */
  private static final String HELD =
      """
      SELECT token, toString(item) AS id, toNullable(toUInt256(1)) AS amount
      FROM _items_at(position = {position:UInt64})
      WHERE party = '' AND (token, item) IN (
          SELECT token, item FROM _items_at(position = {position:UInt64}) WHERE party = {address:String}
          GROUP BY token, item HAVING argMax(owner, sequence) = {address:String})
      GROUP BY token, item HAVING argMax(owner, sequence) = {address:String}
      UNION ALL
      SELECT token, splitByChar(':', token)[2] AS id, CAST(balance, 'Nullable(UInt256)') AS amount
      FROM _holdings_at(position = {position:UInt64})
      WHERE address = {address:String} AND match(token, ':[0-9]') AND (balance IS NULL OR balance != 0)
      """;

  /**
   * An item.
   *
   * @param name from its metadata
   * @param owner of an ERC-721 item that is not burned
   */
  public record Item(
      String contract,
      String id,
      String token,
      String standard,
      @Nullable String name,
      boolean hasImage,
      @Nullable String collectionName,
      @Nullable String symbol,
      @Nullable String owner,
      @Nullable Boolean burned,
      @Nullable String supply,
      @Nullable Long holders,
      String coverage) {
    boolean isUnique() {
      return standard.equals(NftCollections.ERC721);
    }

    Item with(NftLabels.Label label) {
      return new Item(
          contract,
          id,
          token,
          standard,
          label.name(),
          label.hasImage(),
          collectionName,
          symbol,
          owner,
          burned,
          supply,
          holders,
          coverage);
    }
  }

  /**
   * An item that an address holds.
   *
   * @param amount null if it is not known
   */
  public record HeldItem(
      String contract,
      String id,
      String token,
      String standard,
      @Nullable String name,
      boolean hasImage,
      @Nullable String collectionName,
      @Nullable String symbol,
      @Nullable String amount,
      String coverage) {}

  private NftItems() {}

  static Envelope list(Reading reading, Parameters request) {
    NftCollection collection = NftCollections.named(reading, request);
    Cursor cursor = request.cursor();
    boolean backwards = cursor != null && cursor.backwards();
    String beyond = backwards ? "item < {id:UInt256}" : "item > {id:UInt256}";
    List<Item> found =
        read(
            reading,
            collection,
            cursor == null ? "true" : beyond,
            cursor == null ? "0" : idIn(cursor),
            backwards,
            request.limit() + 1);
    Window<Item> page = Window.of(request, found, item -> List.of(item.id()));
    return page.answer(reading, labelled(reading, page.items())).with("collection", collection);
  }

  static Envelope get(Reading reading, Parameters request) {
    return reading.answer(labelled(reading, List.of(named(reading, request))).get(0));
  }

  /** Throws the problem that says why, unless the path names an indexed item. */
  public static void requireIndexed(Reading reading, Parameters request) {
    named(reading, request);
  }

  static Envelope owners(Reading reading, Parameters request) {
    Item item = named(reading, request);
    if (!item.isUnique()) {
      return Holders.list(reading, request, item.token());
    }
    return new Window<>(List.of(), null, null)
        .answer(
            reading,
            item.owner() == null
                ? List.of()
                : List.of(new Holders.Holder(1, item.owner(), "1", 1.0, null, null)))
        .with("height", reading.indexedHeight())
        .with("token", Tokens.at(reading, item.token(), reading.indexedHeight()));
  }

  static Envelope listOfAddress(Reading reading, Parameters request) {
    reading.indexedHeight();
    String address = request.address();
    if (isBurnAddress(reading, address)) {
      return new Window<>(List.of(), null, null).answer(reading, List.of());
    }
    Page page =
        Page.of(
            reading,
            request,
            HELD,
            Map.of("address", address),
            Page.Key.text("splitByChar(':', token)[1]"),
            Page.Key.text("leftPad(id, 78, '0')"),
            Page.Key.text("token"));
    Map<String, TokenInfo> tokens =
        Tokens.find(reading, Lists.transform(page.rows(), row -> row.text("token")));
    NftLabels labels =
        new NftLabels(
            reading,
            Lists.transform(
                page.rows(),
                row -> NftLabels.key(row.text("token").split(":", 2)[0], row.text("id"))));
    return page.answer(
        reading,
        Lists.transform(
            page.rows(), row -> held(row, requireNonNull(tokens.get(row.text("token"))), labels)));
  }

  @CanIgnoreReturnValue
  static Item named(Reading reading, Parameters request) {
    String id = requireNonNull(request.parsed("id", NftItems::id));
    NftCollection collection = NftCollections.named(reading, request);
    Item item = find(reading, collection, id);
    if (item == null) {
      String token = collection.contract() + ":" + id;
      throw collection.token() != null || reading.network().scope().keeps(token)
          ? Problem.notFound(
              "No transfer of item %s was seen from height %d to %d."
                  .formatted(id, reading.commit().startHeight(), reading.indexedHeight()))
          : Problem.unanswerable(
              "%s is outside the network's scope, %s.".formatted(token, reading.network().scope()));
    }
    return item;
  }

  static @Nullable Item find(Reading reading, NftCollection collection, String id) {
    String only =
        collection.token() == null
            ? "token = concat({prefix:String}, {id:String})"
            : "item = {id:UInt256}";
    return Iterables.getFirst(read(reading, collection, only, id, true, 1), null);
  }

  /** An item's id in decimal. */
  public static String id(String text) {
    Matcher matcher = ID.matcher(text.strip());
    if (matcher.matches()) {
      BigInteger id =
          matcher.group(1) != null
              ? new BigInteger(matcher.group(1))
              : new BigInteger(matcher.group(2), 16);
      if (Amounts.inRange(id)) {
        return id.toString();
      }
    }
    throw new IllegalArgumentException("an id is a whole number below 2^256, in decimal or hex");
  }

  /** Of an ERC-1155 token. */
  static String idIn(String token) {
    return token.substring(token.indexOf(':') + 1);
  }

  private static String idIn(Cursor cursor) {
    try {
      return id(String.join(" ", cursor.key()));
    } catch (IllegalArgumentException e) {
      throw Cursor.invalid();
    }
  }

  private static List<Item> read(
      Reading reading,
      NftCollection collection,
      String condition,
      String id,
      boolean backwards,
      int limit) {
    String token = collection.token();
    String sql = token == null ? SHARED_ITEMS : UNIQUE_ITEMS;
    List<Row> rows =
        reading.rows(
            sql.formatted(condition, backwards ? "DESC" : "ASC", limit),
            Map.of(
                "token",
                Strings.nullToEmpty(token),
                "prefix",
                collection.contract() + ":",
                "id",
                id));
    return rows.stream()
        .map(row -> token == null ? shared(row) : unique(reading, collection, token, row))
        .toList();
  }

  private static List<Item> labelled(Reading reading, List<Item> items) {
    NftLabels labels =
        new NftLabels(
            reading, Lists.transform(items, item -> NftLabels.key(item.contract(), item.id())));
    return items.stream().map(item -> item.with(labels.of(item.contract(), item.id()))).toList();
  }

  private static Item unique(Reading reading, NftCollection collection, String token, Row row) {
    boolean burned = isBurnAddress(reading, row.text("owner"));
    return new Item(
        collection.contract(),
        requireNonNull(row.amount("item")),
        token,
        collection.standard(),
        null,
        false,
        collection.name(),
        collection.symbol(),
        burned ? null : row.text("owner"),
        burned,
        burned ? "0" : "1",
        burned ? 0L : 1L,
        collection.coverage());
  }

  private static Item shared(Row row) {
    TokenInfo token = TokenInfo.of(row, row);
    Long holders = token.holders();
    return new Item(
        requireNonNull(token.contract()),
        idIn(token.id()),
        token.id(),
        token.standard(),
        null,
        false,
        token.name(),
        token.symbol(),
        null,
        holders == null ? null : holders == 0,
        token.supply(),
        holders,
        token.coverage());
  }

  private static HeldItem held(Row row, TokenInfo token, NftLabels labels) {
    NftLabels.Label label = labels.of(requireNonNull(token.contract()), row.text("id"));
    return new HeldItem(
        requireNonNull(token.contract()),
        row.text("id"),
        token.id(),
        token.standard(),
        label.name(),
        label.hasImage(),
        token.name(),
        token.symbol(),
        row.amount("amount"),
        token.coverage());
  }

  private static boolean isBurnAddress(Reading reading, String address) {
    return reading.network().format().whyUntracked(NftCollections.ERC721, address) != null;
  }
}
