package io.chaintally.topology.hathor;

import io.chaintally.avro.HathorInput;
import io.chaintally.avro.HathorOutput;
import io.chaintally.avro.HathorVertex;
import io.chaintally.avro.Transaction;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a step's vertices with their inputs and outputs, and moves their money. */
record Moves(HathorTokens tokens, DecodedBlock block) {
  void make(HathorVertex vertex) {
    block.add(describe(vertex));
    move(vertex, false);
    if (vertex.getHeight() != null && !vertex.getOutputs().isEmpty()) {
      block.block().setProducer(vertex.getOutputs().get(0).getAddress());
    }
  }

  void takeBack(HathorVertex vertex, long countedSince) {
    listAsVoided(vertex, countedSince);
    move(vertex, true);
  }

  void listAsVoided(HathorVertex vertex, long countedSince) {
    Transaction transaction = describe(vertex);
    transaction.setSuccess(false);
    transaction.setVoidedFrom(countedSince);
    block.add(transaction);
  }

  private void move(HathorVertex vertex, boolean back) {
    String hash = vertex.getHash();
    for (HathorInput input : vertex.getInputs()) {
      HathorOutput spent = input.getSpent();
      TokenActivity token = tokens.activity(spent.getToken());
      BigInteger amount = Amounts.unsigned(spent.getAmount());
      DecodedBlock.Spent output =
          new DecodedBlock.Spent(input.getSource(), spent.getIndex(), spent.getAddress(), amount);
      block.input(token, hash, input.getIndex(), output);
      settle(token, spent.getAddress(), amount.negate(), back);
    }
    for (HathorOutput output : vertex.getOutputs()) {
      TokenActivity token = tokens.activity(output.getToken());
      BigInteger amount = Amounts.unsigned(output.getAmount());
      block.output(token, hash, output.getIndex(), output.getAddress(), amount);
      settle(token, output.getAddress(), amount, back);
    }
  }

  private void settle(TokenActivity token, @Nullable String owner, BigInteger delta, boolean back) {
    if (back) {
      block.reverseLastTransfer(token);
    }
    if (owner != null) {
      token.add(owner, back ? delta.negate() : delta);
    }
  }

  private static Transaction describe(HathorVertex vertex) {
    BigInteger htr = BigInteger.ZERO;
    for (HathorOutput output : vertex.getOutputs()) {
      if (output.getToken().equals(ChainFormat.NATIVE)) {
        htr = htr.add(Amounts.unsigned(output.getAmount()));
      }
    }
    Transaction transaction = new Transaction();
    transaction.setHash(vertex.getHash());
    transaction.setType(type(vertex));
    transaction.setSuccess(true);
    transaction.setValue(Amounts.toBytes(htr));
    transaction.setInputs(vertex.getInputs().size());
    transaction.setOutputs(vertex.getOutputs().size());
    transaction.setInput(ByteBuffer.allocate(0));
    transaction.setLogs(List.of());
    return transaction;
  }

  private static String type(HathorVertex vertex) {
    return switch (vertex.getVersion()) {
      case 0, 3, 5 -> "block";
      case 1 -> vertex.getMethod() == null ? "transaction" : "contract call";
      case HathorTokens.CREATION -> "token creation";
      case 6 -> "blueprint";
      default -> "version " + vertex.getVersion();
    };
  }
}
