package io.chaintally.app.cli;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Maps;
import io.chaintally.app.Catalog;
import io.chaintally.app.nft.Refreshes;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "nft",
    description = "Operate NFT metadata.",
    subcommands = NftCommand.Refresh.class)
final class NftCommand {
  @Command(
      name = "refresh",
      description = "Read the metadata of a collection or an item again, as after a reveal.")
  static final class Refresh extends StoreCommand {
    @Parameters(index = "0", paramLabel = "CONTRACT", description = "The collection's address.")
    private String contract = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "Only this item.")
    private @Nullable BigInteger item;

    @Override
    void operate() throws Exception {
      String address = address();
      Usage.check(item == null || Amounts.inRange(item), "ID is a whole number from 0 to 2^256-1");
      Client clickHouse = clickHouseOnly(true);
      Catalog catalog = new Catalog(clickHouse);
      String name =
          onlyOne(
              Maps.filterValues(catalog.all(), each -> each.chain().equals(EvmFormat.NAME))
                  .keySet());
      long items = new Refreshes(clickHouse, name).ask(address, item);
      if (items == 0) {
        throw new Failure(
            "The metadata worker of %s has seen no such %s"
                .formatted(name, item == null ? "collection" : "item"),
            "Check the address and the id, that indexing has caught up, and that --nft-metadata is not none");
      }
      say(
          "%s: %,d %s will be read again while indexing runs.",
          name, items, items == 1 ? "item" : "items");
    }

    private String address() {
      try {
        return new EvmFormat().address(contract);
      } catch (IllegalArgumentException e) {
        throw new Usage("CONTRACT: " + e.getMessage());
      }
    }
  }
}
