package io.chaintally.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;

/**
 * The kinds of entry in the look-up index, which the sink writes and the API reads. An entry says
 * that a block has rows about a subject, and how many.
 */
public enum Lookup {
  BLOCKS(0),
  TRANSACTIONS(1),
  LOGS(2),
  BLOCK_HASH(3),
  /** One entry for each token that the transaction moved, or one without a token. */
  TRANSACTION_HASH(4),
  /** The transactions that an address is party to. The tag is {@link #SENT} if it sent one. */
  PARTY(5),
  CREATED_CONTRACT(6),
  /**
   * An address's transfers of each token. The count is 0 if only its balance changed, or if it was
   * only {@link #NAMED}. Where transactions spend outputs, it also does the work of {@link #PARTY}.
   */
  HOLDER(7),
  /** The transfers of a token, or of each token of a contract. */
  TOKEN(8),
  /** The transfers of an ERC-721 item: see {@link #item}. */
  ITEM(9),
  /** A contract's logs, for each {@link #eventDetail}. */
  EMITTER(10),
  /** The logs with a first topic. */
  EVENT(11),
  /** The internal transfers of an address, or with an empty subject all of them. */
  INTERNAL(12);

  public static final int SENT = 1;

  /**
   * The tag of a holder's entry that only says that a contract's log has the address in a later
   * topic. Most such logs are transfers, whose entry serves for both.
   */
  public static final int NAMED = 3;

  /** The tag of an entry that counts transfers tells its kind of token. */
  public enum TokenKind {
    FUNGIBLE(0),
    ERC721(1),
    ERC1155(2);

    private final int tag;

    TokenKind(int tag) {
      this.tag = tag;
    }

    public int tag() {
      return tag;
    }
  }

  private static final int SUBJECT_BITS = 59;

  /** Hashes are the most of the index's bytes, and what is found by one is always compared. */
  private static final int HASH_BITS = 40;

  private static final int SELECTOR_LENGTH = 10;

  /** From 0 to 15: the top bits of its keys. */
  private final long code;

  Lookup(long code) {
    this.code = code;
  }

  /**
   * What a subject's entries are filed under.
   *
   * @param prefix sorts them, and can be that of other subjects too
   * @param rest more bits of the digest, so that no entries count for another subject. A subject
   *     has the same in each kind but the hashes
   */
  public record Key(long prefix, int rest) {}

  public Key key(String subject) {
    boolean isHash = this == BLOCK_HASH || this == TRANSACTION_HASH;
    ByteBuffer digest =
        ByteBuffer.wrap(Hashing.sha256().hashBytes(subject.getBytes(UTF_8)).asBytes());
    long bits = digest.getLong() >>> (Long.SIZE - (isHash ? HASH_BITS : SUBJECT_BITS));
    return new Key((code << SUBJECT_BITS) | bits, isHash ? 0 : digest.getInt());
  }

  /** The subject of an {@link #ITEM}. */
  public static String item(String token, String id) {
    return token + "/" + id;
  }

  /** The start of a first topic, which tells a contract's events apart well enough. */
  public static String eventDetail(String topic) {
    return topic.substring(0, Math.min(topic.length(), SELECTOR_LENGTH));
  }
}
