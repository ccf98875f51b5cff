package io.chaintally.chains.evm;

import io.chaintally.avro.EvmLog;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One move of tokens that a log reports.
 *
 * @param id the ERC-721 item or the ERC-1155 token
 */
public record TokenMove(
    EvmLog log,
    LogShape shape,
    String contract,
    String from,
    String to,
    BigInteger amount,
    @Nullable BigInteger id) {}
