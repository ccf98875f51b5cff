package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Gets what a URI stands for, by its scheme. */
final class Resolver implements AutoCloseable {
  static final int MAX_URI_LENGTH = 8192;

  private static final String PATH = "(?:/[^?#]*)?)(?:[?#].*)?";

  /** Contracts also write ipfs://ipfs/CID, /ipfs/CID and the bare CID. */
  private static final Pattern IPFS =
      Pattern.compile("(?i:ipfs:/{0,3})?(?:/?ipfs/)?((?:Qm|[bBfkz])[A-Za-z0-9]{44,200}" + PATH);

  private static final Pattern ARWEAVE = Pattern.compile("(?i:ar://)([A-Za-z0-9_-]{43}" + PATH);

  private final NftSettings settings;
  private final Supplier<Downloads> downloads;

  Resolver(NftSettings settings, Wire wire) {
    this.settings = settings;
    downloads = Suppliers.memoize(() -> new Downloads(settings, wire));
  }

  /** Some contracts give the JSON or the SVG itself. */
  static boolean isInline(String uri) {
    return DataUri.is(uri) || uri.startsWith("{") || uri.startsWith("<");
  }

  /** Whether a client could follow it too. */
  static boolean isLink(String uri) {
    return uri.regionMatches(true, 0, "data:image/", 0, 11)
        || HttpUrl.parse(uri) != null
        || IPFS.matcher(uri).matches()
        || ARWEAVE.matcher(uri).matches();
  }

  /**
   * More than {@code limit} bytes mean that it is too large, and they need not be all.
   *
   * @param turn picks one of several gateways
   */
  byte[] read(String uri, int limit, int turn) throws Miss {
    if (isInline(uri)) {
      return DataUri.is(uri) ? DataUri.content(uri) : uri.getBytes(UTF_8);
    }
    if (uri.length() > MAX_URI_LENGTH) {
      throw Miss.permanent("The URI has more than %d characters.".formatted(MAX_URI_LENGTH));
    }
    Matcher ipfs = IPFS.matcher(uri);
    if (ipfs.matches()) {
      return through(settings.ipfs(), ipfs.group(1), limit, turn);
    }
    Matcher arweave = ARWEAVE.matcher(uri);
    if (arweave.matches()) {
      return through(settings.arweave(), arweave.group(1), limit, turn);
    }
    HttpUrl url = HttpUrl.parse(uri);
    if (url == null) {
      throw Miss.permanent("The URI is not a valid data:, ipfs:, ar:, http: or https: URI.");
    }
    return outside().get(url, null, limit);
  }

  @Override
  public void close() {
    if (settings.outside()) {
      downloads.get().close();
    }
  }

  private byte[] through(List<Gateway> gateways, String path, int limit, int turn) throws Miss {
    Downloads allowed = outside();
    Gateway gateway = gateways.get(turn % gateways.size());
    return allowed.get(gateway.locate(path), gateway, limit);
  }

  private Downloads outside() throws Miss {
    if (!settings.outside()) {
      throw new Miss(
          Miss.Kind.HELD,
          "It is on another host, and outside fetches are off. --nft-metadata all turns them on.");
    }
    return downloads.get();
  }
}
