package io.chaintally.simnode.evm;

import java.math.BigInteger;

/**
 * A token move as a well-formed log tells it. Mints and wraps come from the zero address, burns and
 * unwraps go to it, and an ERC-721 move has the amount 1.
 */
public record Transfer(
    String transactionHash, String token, String from, String to, BigInteger amount) {}
