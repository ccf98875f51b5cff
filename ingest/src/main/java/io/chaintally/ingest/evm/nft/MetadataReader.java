package io.chaintally.ingest.evm.nft;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.NftContent;
import io.chaintally.avro.NftImage;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.rpc.RpcClient;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one attempt at an item: its URI, its document and its image. Threads may share it. */
public final class MetadataReader implements AutoCloseable {
  static final int MAX_ATTEMPTS = 8;
  private static final int DOUBTFUL_ATTEMPTS = 3;
  private static final Logger LOG = LoggerFactory.getLogger(MetadataReader.class);

  private final NftSettings settings;
  private final TokenUris uris;
  private final Resolver resolver;

  public MetadataReader(RpcClient rpc, NftSettings settings, Wire wire) {
    this.settings = settings;
    uris = new TokenUris(rpc);
    resolver = new Resolver(settings, wire);
  }

  /**
   * The item's next record. If the attempt fails, that keeps what an earlier one read. If a host
   * was too busy, it has as many attempts as before.
   */
  public NftMetadata attempt(NftMetadata before) throws InterruptedException {
    NftMetadata item =
        NftMetadata.newBuilder()
            .setEpoch(before.getEpoch())
            .setSequence(before.getSequence())
            .setRevision(before.getRevision() + 1)
            .setPosition(before.getPosition())
            .setContract(before.getContract())
            .setItemId(before.getItemId())
            .setStandard(before.getStandard())
            .setState(before.getState())
            .setUri(before.getUri())
            .setContent(before.getContent())
            .setAttempts(before.getAttempts() + 1)
            .build();
    try {
      read(item, before.getAttempts());
    } catch (Miss miss) {
      item.setState(note(item, miss, ""));
    } catch (RuntimeException e) {
      // One item that trips a library must not hold up all others.
      LOG.debug("Item {} of {} was not read", item.getItemId(), item.getContract(), e);
      item.setState(note(item, Miss.retryable("The answer could not be read."), ""));
    }
    return item;
  }

  @Override
  public void close() {
    resolver.close();
  }

  private void read(NftMetadata item, int turn) throws Miss, InterruptedException {
    BigInteger id = new BigInteger(item.getItemId());
    boolean erc1155 = item.getStandard().equals(EvmAsset.Standard.ERC1155.label());
    UnaryOperator<String> fill =
        text ->
            erc1155 && text.length() <= Resolver.MAX_URI_LENGTH
                ? text.replace("{id}", TokenUris.word(id))
                : text;
    String uri = fill.apply(uris.read(item.getContract(), id, erc1155));
    item.setUri(unlessLong(uri));
    byte[] body = resolver.read(uri, Math.max(Document.MAX_BYTES, settings.imageBytes()), turn);
    boolean isImage = ImageTypes.of(body) != null;
    Document document =
        isImage ? new Document(null, null, uri, List.of()) : Document.parse(body, fill);
    String image = document.image() == null ? null : fill.apply(document.image());
    NftContent earlier = item.getContent();
    NftContent content =
        new NftContent(
            document.name(),
            document.description(),
            image != null && unlessLong(image) != null && Resolver.isLink(image) ? image : null,
            document.attributes(),
            null,
            Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    item.setContent(content);
    item.setState(NftState.fetched);
    if (image != null && settings.imageBytes() > 0) {
      try {
        NftImage copy = copyOf(isImage ? body : resolver.read(image, settings.imageBytes(), turn));
        item.setImageCopy(copy);
        content.setImageHash(Hashing.sha256().hashBytes(copy.getData().duplicate()).toString());
      } catch (Miss miss) {
        note(item, miss, "The image was not read. ");
        if (earlier != null && image.equals(earlier.getImage())) {
          content.setImageHash(earlier.getImageHash());
        }
      }
    }
  }

  private NftImage copyOf(byte[] image) throws Miss {
    if (image.length > settings.imageBytes()) {
      throw Miss.permanent("It is larger than %d KiB.".formatted(settings.imageBytes() >> 10));
    }
    String type = ImageTypes.of(image);
    if (type == null) {
      throw new Miss(Miss.Kind.DOUBTFUL, "It is not PNG, JPEG, GIF, WebP, AVIF, BMP or SVG.");
    }
    return new NftImage(type, ByteBuffer.wrap(image));
  }

  /** Books a miss, and gives the state that it leads to. */
  @CanIgnoreReturnValue
  private NftState note(NftMetadata item, Miss miss, String about) {
    item.setError(about + miss.getMessage());
    item.setNeedsOutside(miss.kind() == Miss.Kind.HELD);
    if (miss.kind() == Miss.Kind.BUSY) {
      item.setAttempts(item.getAttempts() - 1);
    }
    int allowed =
        switch (miss.kind()) {
          case RETRYABLE, BUSY -> MAX_ATTEMPTS;
          case DOUBTFUL -> DOUBTFUL_ATTEMPTS;
          case PERMANENT, HELD -> 0;
        };
    if (item.getAttempts() >= allowed) {
      return item.getNeedsOutside() ? NftState.pending : NftState.permanent;
    }
    Duration wait =
        miss.kind() == Miss.Kind.BUSY ? miss.pause() : settings.backoff(item.getAttempts());
    item.setNextAttemptAt(Instant.now().plus(wait).truncatedTo(ChronoUnit.MILLIS).toString());
    return NftState.retryable;
  }

  private static @Nullable String unlessLong(String uri) {
    return uri.length() > Resolver.MAX_URI_LENGTH ? null : uri;
  }
}
