package io.chaintally.ingest.bitcoin;

import io.chaintally.avro.BitcoinBlock;
import io.chaintally.avro.BitcoinInput;
import io.chaintally.avro.BitcoinOutput;
import io.chaintally.avro.BitcoinTransaction;
import io.chaintally.avro.Frame;
import io.chaintally.chains.bitcoin.Owners;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.bitcoin.SpentOutputs.Output;
import io.chaintally.ingest.bitcoin.SpentOutputs.Place;
import io.chaintally.schemas.Amounts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bitcoinj.core.TransactionInput;
import org.bitcoinj.core.TransactionOutPoint;

/** Puts a block in a frame, with an owner in the place of each script. */
record Frames(Owners owners) {
  SourceBlock of(long height, RawBlock block, Map<Place, Output> spent) {
    List<BitcoinTransaction> transactions = new ArrayList<>();
    for (RawTransaction source : block.transactions()) {
      List<TransactionInput> inputs = transactions.isEmpty() ? List.of() : source.inputs();
      transactions.add(
          new BitcoinTransaction(
              ByteBuffer.wrap(source.id().getBytes()),
              inputs.stream().map(input -> input(input, spent)).toList(),
              source.outputs().stream().map(output -> output(Output.of(output))).toList()));
    }
    if (height == 0) {
      // Nodes never add these to their set of unspent outputs.
      transactions.forEach(each -> each.getOutputs().forEach(output -> output.setOwner(null)));
    }
    Frame frame = new Frame();
    frame.setParentHash(block.parent());
    frame.setTime(block.time().toString());
    frame.setBitcoin(new BitcoinBlock(owners.coin().name(), owners.coin().symbol(), transactions));
    return new SourceBlock(height, block.hash(), frame);
  }

  private BitcoinInput input(TransactionInput input, Map<Place, Output> spent) {
    TransactionOutPoint point = input.getOutpoint();
    Output output = spent.isEmpty() ? null : spent.get(Place.of(input));
    return new BitcoinInput(
        ByteBuffer.wrap(point.hash().getBytes()),
        (int) point.index(),
        output == null ? null : output(output));
  }

  private BitcoinOutput output(Output output) {
    return new BitcoinOutput(owners.of(output.script()), Amounts.toBytes(output.amount()));
  }
}
