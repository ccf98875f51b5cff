package io.chaintally.api.explorer;

import static io.chaintally.api.Feature.EXPLORER;

import io.chaintally.api.Blocks;
import io.chaintally.api.Holders;
import io.chaintally.api.Parameter;
import io.chaintally.api.Route;
import io.chaintally.api.Slice;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.explorer.Logs.LogInfo;
import io.chaintally.api.explorer.NftCollections.NftCollection;
import io.chaintally.api.explorer.Transfers.TransferInfo;
import java.util.List;
import java.util.stream.Stream;

/** The routes behind a block explorer. */
public final class ExplorerRoutes {
  public static final Parameter HASH = Parameter.text("hash", "A transaction's hash.");
  public static final Parameter CONTRACT = Parameter.text("contract", "A collection's address.");
  public static final Parameter ID = Parameter.text("id", "An item's id, in decimal or hex.");
  private static final Parameter LAST =
      Parameter.text("last", "A height, a date or an RFC 3339 time. Default: the newest block.");

  private ExplorerRoutes() {}

  public static List<Route> all() {
    return Stream.of(chain(), addresses(), tokens(), nfts(), charts())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Route> chain() {
    return List.of(
        history("/blocks", "Blocks").list(Blocks.BlockInfo.class, Blocks::list),
        route("/blocks/{block}/transactions", "A block's transactions")
            .takes(Blocks.BLOCK)
            .beside("coin", Transactions.Coin.class)
            .list(TransactionInfo.class, Transactions::listOfBlock),
        history("/transactions", "Transactions")
            .beside("coin", Transactions.Coin.class)
            .list(TransactionInfo.class, Transactions::list),
        route("/transactions/{hash}", "A transaction")
            .takes(HASH)
            .beside("coin", Transactions.Coin.class)
            .beside("blockHash", String.class)
            .beside("confirmations", Long.class)
            .beside("final", Boolean.class)
            .one(TransactionInfo.class, Transactions::get),
        route("/transactions/{hash}/logs", "A transaction's logs")
            .takes(HASH)
            .list(LogInfo.class, Logs::listOfTransaction),
        route("/transactions/{hash}/transfers", "A transaction's transfers")
            .takes(HASH)
            .list(TransferInfo.class, Transfers::listOfTransaction),
        route("/transactions/{hash}/inputs", "A transaction's inputs, on chains that have them")
            .takes(HASH)
            .list(TransferInfo.class, Transfers::listOfInputs),
        route("/transactions/{hash}/outputs", "A transaction's outputs, on chains that have them")
            .takes(HASH)
            .list(TransferInfo.class, Transfers::listOfOutputs),
        history("/logs", "Logs that match all that is given")
            .takes(
                Parameter.text("address", "The contract that wrote them."),
                Parameter.text("topic0", "The hash of the event's signature."),
                Parameter.text("topic1", "The first indexed argument: a word or an address."),
                Parameter.text("topic2", "The second."),
                Parameter.text("topic3", "The third."))
            .list(LogInfo.class, Logs::list),
        route("/search", "Whatever a text names")
            .takes(
                Parameter.text("q", "A height, hash, address, token id, or start of a name.")
                    .required())
            .one(Search.Result[].class, Search::get));
  }

  private static List<Route> addresses() {
    return List.of(
        route("/addresses/{address}", "An address")
            .one(Addresses.AddressInfo.class, Addresses::get),
        history("/addresses/{address}/transactions", "An address's transactions")
            .beside("coin", Transactions.Coin.class)
            .list(TransactionInfo.class, Transactions::listOfAddress),
        history("/addresses/{address}/transfers", "Transfers from or to an address")
            .takes(Parameter.TOKEN)
            .list(TransferInfo.class, Transfers::listOfAddress),
        route("/addresses/{address}/nfts", "The NFTs that an address holds")
            .list(NftItems.HeldItem.class, NftItems::listOfAddress));
  }

  private static List<Route> tokens() {
    return List.of(
        history("/tokens/{token}/transfers", "A token's transfers")
            .list(TransferInfo.class, Transfers::listOfToken),
        route("/tokens/{token}/distribution", "How a token is spread over its holders")
            .takes(Parameter.AT)
            .beside("height", Long.class)
            .beside("token", TokenInfo.class)
            .one(Distribution.class, Distribution::get),
        route("/tokens/{token}/movers", "The biggest gainers and losers between two blocks")
            .takes(
                Parameter.text(
                    "first",
                    "A height or a time. Default: %d blocks before last."
                        .formatted(Movers.DEFAULT_BLOCKS)),
                LAST,
                Parameter.number(
                    "limit",
                    "How many of each, up to %d. Default: %d."
                        .formatted(Movers.MAX_LIMIT, Movers.DEFAULT_LIMIT)))
            .beside("first", Long.class)
            .beside("last", Long.class)
            .beside("token", TokenInfo.class)
            .one(Movers.class, Movers::get));
  }

  private static List<Route> nfts() {
    return List.of(
        route("/nfts", "NFT collections, the most transferred first")
            .list(NftCollection.class, NftCollections::list),
        route("/nfts/{contract}", "A collection")
            .takes(CONTRACT)
            .one(NftCollection.class, NftCollections::get),
        history("/nfts/{contract}/transfers", "A collection's transfers")
            .takes(CONTRACT)
            .list(TransferInfo.class, Transfers::listOfCollection),
        route("/nfts/{contract}/items", "A collection's items, by id")
            .takes(CONTRACT)
            .beside("collection", NftCollection.class)
            .list(NftItems.Item.class, NftItems::list),
        route("/nfts/{contract}/items/{id}", "An item")
            .takes(CONTRACT, ID)
            .one(NftItems.Item.class, NftItems::get),
        route("/nfts/{contract}/items/{id}/owners", "An item's owners, the largest first")
            .takes(CONTRACT, ID)
            .beside("height", Long.class)
            .beside("token", TokenInfo.class)
            .list(Holders.Holder.class, NftItems::owners),
        history("/nfts/{contract}/items/{id}/transfers", "An item's transfers")
            .takes(CONTRACT, ID)
            .list(TransferInfo.class, Transfers::listOfItem));
  }

  private static List<Route> charts() {
    return List.of(
        chart("/charts/transactions", "Blocks and transactions over time")
            .one(Charts.TransactionsPoint[].class, Charts::transactions),
        chart("/charts/gas", "Gas and the base fee over time")
            .one(Charts.GasPoint[].class, Charts::gas),
        chart("/tokens/{token}/chart", "A token's transfers, volume and holders over time")
            .beside("token", TokenInfo.class)
            .one(Charts.TokenPoint[].class, Charts::token),
        chart("/addresses/{address}/chart", "A balance over time, by default the native one")
            .takes(Parameter.TOKEN)
            .beside("token", TokenInfo.class)
            .one(Charts.BalancePoint[].class, Charts::balance));
  }

  private static Route.Builder route(String path, String summary) {
    return Route.of(EXPLORER, path, summary);
  }

  private static Route.Builder history(String path, String summary) {
    return route(path, summary + ", newest first").takes(Slice.parameters());
  }

  private static Route.Builder chart(String path, String summary) {
    return route(path, summary)
        .takes(
            Parameter.choice(
                "interval",
                "Default: the shortest that covers the index.",
                "minute",
                "hour",
                "day"),
            Parameter.number(
                "points",
                "How many, up to %d. Default: %d."
                    .formatted(Timeline.MAX_POINTS, Timeline.DEFAULT_POINTS)),
            LAST)
        .beside("interval", String.class);
  }
}
