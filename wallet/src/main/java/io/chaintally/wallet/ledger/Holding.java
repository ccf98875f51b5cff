package io.chaintally.wallet.ledger;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * What an address holds of one asset.
 *
 * @param unreliable whether the token's transfers fail to explain its balances
 * @param note why the amount is null, or what else to know about it
 */
public record Holding(
    Asset asset, @Nullable BigInteger amount, boolean unreliable, @Nullable String note) {}
