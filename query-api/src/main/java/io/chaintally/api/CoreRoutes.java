package io.chaintally.api;

import static io.chaintally.api.Feature.CORE;
import static io.chaintally.api.Parameter.AT;
import static io.chaintally.api.Parameter.TOKEN;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes that every chain family has and that the terminal commands use. */
public final class CoreRoutes {
  record StatusAnswer(Status data, @Nullable Long indexedHeight) {}

  private CoreRoutes() {}

  public static List<Route> all(Networks networks) {
    return List.of(
        Route.outside(CORE, "/api/v1/networks", "The networks that are served")
            .gives(Route.JSON, Networks.Listing.class)
            .raw(networks::list),
        Route.of(CORE, "/status", "How far indexing has come, and what holds it up")
            .gives(Route.JSON, StatusAnswer.class)
            .raw(networks::status),
        Route.of(CORE, "/blocks/{block}", "A block")
            .takes(Blocks.BLOCK)
            .one(Blocks.BlockInfo.class, Blocks::get),
        Route.of(CORE, "/tokens", "Tokens, the most held first")
            .takes(Parameter.text("search", "The start of an id, a symbol or a word of a name."))
            .list(TokenInfo.class, Tokens::list),
        Route.of(CORE, "/tokens/{token}", "A token and its totals")
            .takes(AT)
            .beside("height", Long.class)
            .one(TokenInfo.class, Tokens::get),
        Route.of(CORE, "/tokens/{token}/holders", "A token's rich list")
            .takes(
                Parameter.choice("sort", "By balance. Default: desc.", "desc", "asc"),
                Parameter.choice(
                    "by",
                    "What ranks them, on chains that have locks. Default: balance.",
                    "balance",
                    "locked",
                    "unlocked"),
                Parameter.number("from", "How many holders to skip."),
                AT)
            .beside("height", Long.class)
            .beside("token", TokenInfo.class)
            .list(Holders.Holder.class, Holders::list),
        Route.of(CORE, "/addresses/{address}/balances", "What an address holds")
            .takes(AT, TOKEN)
            .beside("height", Long.class)
            .list(Balances.Balance.class, Balances::list),
        Route.of(CORE, "/addresses/{address}/changes", "How its balances changed, newest first")
            .takes(TOKEN)
            .list(Changes.Change.class, Changes::list),
        Route.of(Feature.EXPORT, "/snapshot", "Every balance, after a header line")
            .gives(
                "application/x-ndjson", Snapshot.SnapshotHeader.class, Snapshot.SnapshotLine.class)
            .download(Snapshot::write));
  }
}
