package io.chaintally.simnode.hathor;

import com.google.common.collect.ImmutableList;
import java.util.EnumSet;

/** One thing that happens. Where the ledger does not allow it, a block is mined instead. */
public enum Move {
  MINE,
  PAY,
  /** With a timelock on what is sent. */
  PAY_LOCKED,
  /** With both authorities. */
  CREATE_TOKEN,
  MINT_OR_MELT,
  /** It deposits, withdraws or creates a token, and may fail in the block that executes it. */
  CALL_CONTRACT,
  /** A double spend that arrives voided. */
  LOSE_CONFLICT,
  /** A double spend that voids a recent transaction, and all that spend from that. */
  WIN_CONFLICT,
  /** A block makes the losers of the last conflict count. */
  REVERSE_CONFLICT,
  REORGANISE,
  /** One heavy block replaces several, which locks rewards again and removes their spends. */
  REORGANISE_SHORTER;

  static final ImmutableList<Move> ODD =
      ImmutableList.copyOf(EnumSet.range(CREATE_TOKEN, REORGANISE_SHORTER));
}
