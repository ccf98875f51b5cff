package io.chaintally.simnode.evm;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Invents names, symbols and decimals. */
final class TokenCatalogue {
  private static final ImmutableList<String> BRANDS =
      ImmutableList.of(
          "Harbor",
          "Juniper",
          "Meridian",
          "Lantern",
          "Quartz",
          "Tundra",
          "Saffron",
          "Kestrel",
          "Obsidian",
          "Willow",
          "Cinder",
          "Nimbus",
          "Fjord",
          "Ember",
          "Alder",
          "Bramble",
          "Dune",
          "Glacier",
          "Indigo",
          "Pebble",
          "Raven",
          "Umber",
          "Vesper",
          "Yarrow",
          "Zephyr",
          "Marlin",
          "Tamarind",
          "Copper",
          "Solstice");
  private static final ImmutableList<String> PRODUCTS =
      ImmutableList.of("Dollar", "Finance", "Network", "Gold", "Protocol", "Labs", "Swap", "Vote");
  private static final ImmutableList<Integer> DECIMALS =
      ImmutableList.of(6, 18, 18, 8, 18, 18, 18, 9);
  private static final ImmutableList<String> COLLECTIONS =
      ImmutableList.of("Owls", "Keys", "Portraits", "Islands", "Robots");
  private static final ImmutableList<String> GAMES = ImmutableList.of("Items", "Tickets", "Cards");

  private TokenCatalogue() {}

  /** The token that comes after {@code earlier} others of its kind. */
  static Token create(TokenKind kind, int earlier, String address, long height, boolean byFactory) {
    Label label = label(kind, earlier);
    return new Token(
        address, kind, label.name(), label.symbol(), label.decimals(), height, byFactory);
  }

  private record Label(
      @Nullable String name, @Nullable String symbol, @Nullable Integer decimals) {}

  private static Label label(TokenKind kind, int index) {
    return switch (kind) {
      case ERC20 -> branded(index, 0, PRODUCTS, DECIMALS.get(index % DECIMALS.size()));
      case ERC721 -> branded(index, 11, COLLECTIONS, null);
      case ERC1155 -> branded(index, 19, GAMES, null);
      case WRAPPER -> new Label("Wrapped Ether", "WETH", 18);
      case GENESIS -> new Label("Founders Share", "FNDR", 18);
      case SPAM -> new Label("Claim your reward now", "CLAIM", 18);
      case BYTES32_SYMBOL -> new Label("Oldtimer", "OLD", 18);
      case NO_METADATA -> new Label(null, null, null);
      case REBASING -> new Label("Staked Ether", "STETH", 18);
      case FEE_ON_TRANSFER -> new Label("Toll Road", "TOLL", 9);
      case HOSTILE_NAME -> new Label("=SUM(1,2)\0\u001b[31m\r\n\t\"<b>Trick", "=T\7RK", 0);
    };
  }

  private static Label branded(
      int index, int firstBrand, List<String> products, @Nullable Integer decimals) {
    String brand = BRANDS.get((firstBrand + index) % BRANDS.size());
    String product = products.get(index % products.size());
    int round = index / (BRANDS.size() * products.size());
    String edition = round == 0 ? "" : String.valueOf(round + 1);
    String symbol = (brand.substring(0, 3) + product.charAt(0)).toUpperCase(Locale.ROOT);
    return new Label((brand + " " + product + " " + edition).strip(), symbol + edition, decimals);
  }
}
