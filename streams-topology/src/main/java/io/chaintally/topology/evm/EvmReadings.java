package io.chaintally.topology.evm;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmReading;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;

/** The balances that ingest read at one block. One counts only if the block moves that balance. */
final class EvmReadings {
  private final Table<String, String, BigInteger> balances = HashBasedTable.create();

  EvmReadings(EvmBlock block) {
    for (EvmReading reading : block.getReadings()) {
      balances.put(
          reading.getToken(), reading.getAddress(), Amounts.unsigned(reading.getBalance()));
    }
  }

  void apply(EvmAsset asset, String address, TokenActivity token) {
    BigInteger balance = balances.isEmpty() ? null : balances.get(asset.fullId(), address);
    if (balance != null) {
      token.read(address, balance);
    }
  }
}
