package io.chaintally.api.etherscan;

import java.math.BigInteger;

/** The coins that Ethereum's main network issued for a block, until it stopped mining. */
record MiningRewards(long height) {
  static final long CHAIN_ID = 1;

  private static final long BYZANTIUM = 4_370_000;
  private static final long CONSTANTINOPLE = 7_280_000;
  private static final long MERGE = 15_537_394;

  BigInteger forBlock() {
    if (height == 0 || height >= MERGE) {
      return BigInteger.ZERO;
    }
    int ether = height < BYZANTIUM ? 5 : height < CONSTANTINOPLE ? 3 : 2;
    return BigInteger.TEN.pow(18).multiply(BigInteger.valueOf(ether));
  }

  BigInteger forIncluding(int uncles) {
    return forBlock().shiftRight(5).multiply(BigInteger.valueOf(uncles));
  }

  BigInteger forUncleAt(long uncleHeight) {
    return forBlock().shiftRight(3).multiply(BigInteger.valueOf(8 + uncleHeight - height));
  }
}
