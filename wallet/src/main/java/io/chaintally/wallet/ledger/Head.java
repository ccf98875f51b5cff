package io.chaintally.wallet.ledger;

import java.util.List;

/**
 * How far a source has come.
 *
 * @param setup changes when what it says about old blocks can differ
 * @param state changes when what it says about the newest block can differ
 * @param historyLimits what its histories leave out, as sentences
 * @param balanceLimits the same for balances
 * @param transactionLimits the same for a single transaction
 */
public record Head(
    long height,
    long settled,
    String setup,
    String state,
    List<String> historyLimits,
    List<String> balanceLimits,
    List<String> transactionLimits) {}
