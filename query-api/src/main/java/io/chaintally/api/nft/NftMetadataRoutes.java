package io.chaintally.api.nft;

import static io.chaintally.api.Feature.EXPLORER;
import static io.chaintally.api.explorer.ExplorerRoutes.CONTRACT;
import static io.chaintally.api.explorer.ExplorerRoutes.ID;

import io.chaintally.api.Networks;
import io.chaintally.api.Route;
import java.util.List;

/** The routes of what the metadata worker has read. */
public final class NftMetadataRoutes {
  private static final String ITEM = "/nfts/{contract}/items/{id}";

  private NftMetadataRoutes() {}

  public static List<Route> all(Networks networks) {
    return List.of(
        Route.of(EXPLORER, ITEM + "/metadata", "An item's name, description and attributes")
            .takes(CONTRACT, ID)
            .one(ItemMetadata.NftMetadata.class, ItemMetadata::get),
        Route.of(EXPLORER, ITEM + "/image", "The stored copy of an item's image")
            .takes(CONTRACT, ID)
            .gives("image/*")
            .raw(context -> ItemImage.send(networks.read(context), context)));
  }
}
