package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Random;

/**
 * An item's name, traits and picture. They follow from its id, and take no roll of the chain's
 * dice.
 */
public record Artwork(
    String name, String description, String palette, String shape, int tiles, String svg) {
  private record Palette(String name, String sky, String ground, String figure) {}

  private static final int SIDE = 7;
  private static final int TILE = 10;
  private static final ImmutableList<String> SHAPES = ImmutableList.of("Square", "Soft", "Round");
  private static final ImmutableList<Palette> PALETTES =
      ImmutableList.of(
          new Palette("Dawn", "#ffd9a0", "#f2788f", "#4a1d4f"),
          new Palette("Lagoon", "#a8f0e0", "#2f9bd6", "#0b2c4d"),
          new Palette("Moss", "#e3f2a7", "#5fb37c", "#173b2c"),
          new Palette("Dusk", "#5b3fa8", "#1c1b4b", "#ffd166"),
          new Palette("Ember", "#b8322a", "#3d1120", "#ffe3c2"),
          new Palette("Frost", "#f1f5ff", "#a9b8f5", "#2b3a8f"));

  public static Artwork of(Token collection, BigInteger id) {
    Random random = new Random(Hashing.sha256().hashString(collection.item(id), UTF_8).asLong());
    Palette palette = PALETTES.get(random.nextInt(PALETTES.size()));
    int shape = random.nextInt(SHAPES.size());
    StringBuilder figure = new StringBuilder();
    int tiles = 0;
    for (int row = 0; row < SIDE; row++) {
      int half = random.nextInt(1 << (SIDE / 2 + 1));
      for (int column = 0; column < SIDE; column++) {
        if ((half >> Math.abs(column - SIDE / 2) & 1) == 1) {
          figure.append("<use href=\"#t\" x=\"" + column * TILE + "\" y=\"" + row * TILE + "\"/>");
          tiles++;
        }
      }
    }
    String svg =
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="-15 -15 100 100" width="400" height="400">\
        <defs><linearGradient id="g" x2="1" y2="1"><stop stop-color="%s"/><stop offset="1" stop-color="%s"/>\
        </linearGradient><rect id="t" x=".4" y=".4" width="9.2" height="9.2" rx="%s" fill="%s"/></defs>\
        <rect x="-15" y="-15" width="100" height="100" fill="url(#g)"/>%s</svg>"""
            .formatted(palette.sky(), palette.ground(), shape * 5 / 2, palette.figure(), figure);
    return new Artwork(
        collection.name() + (id.bitLength() > Integer.SIZE ? " Special" : " #" + id),
        "A simulated item of " + collection.name() + ", drawn by its contract.",
        palette.name(),
        SHAPES.get(shape),
        tiles,
        svg);
  }

  /** What tokenURI and uri answer. */
  public String uri() {
    ObjectNode document = Json.object().put("name", name).put("description", description);
    document.put("image", inline("image/svg+xml", svg.getBytes(UTF_8)));
    ArrayNode traits = document.putArray("attributes");
    traits.addObject().put("trait_type", "Palette").put("value", palette);
    traits.addObject().put("trait_type", "Shape").put("value", shape);
    traits.addObject().put("trait_type", "Tiles").put("value", tiles);
    return inline("application/json", Json.bytes(document));
  }

  private static String inline(String type, byte[] content) {
    return "data:" + type + ";base64," + Base64.getEncoder().encodeToString(content);
  }
}
