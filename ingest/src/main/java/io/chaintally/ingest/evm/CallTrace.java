package io.chaintally.ingest.evm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableSet;
import io.chaintally.avro.EvmPayment;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The coins that one transaction moved, from its callTracer frames.
 *
 * @param failed whether the outermost call did
 */
record CallTrace(boolean failed, List<EvmPayment> payments) {
  static final Tracer<CallTrace> TRACER =
      new Tracer<>("call traces", Map.of("tracer", "callTracer"), CallTrace::read);

  /** A DELEGATECALL only repeats its parent's value, and a CALLCODE pays the caller itself. */
  private static final ImmutableSet<String> PAYING =
      ImmutableSet.of("call", "create", "create2", "selfdestruct");

  /** The blocks must have their receipts. */
  static void addTo(RpcClient rpc, List<NodeBlock> blocks) {
    Iterator<List<CallTrace>> traced = TRACER.trace(rpc, blocks, CallTrace::fits).iterator();
    for (NodeBlock block : blocks) {
      List<CallTrace> traces = traced.next();
      List<EvmPayment> payments = new ArrayList<>();
      for (int i = 0; i < traces.size(); i++) {
        // A rollup can fail a transaction outside the EVM, where no trace shows it.
        if (!Boolean.FALSE.equals(block.transactions().get(i).getReceipt().getSuccess())) {
          for (EvmPayment payment : traces.get(i).payments()) {
            payment.setTransaction(i);
            payments.add(payment);
          }
        }
      }
      block.body().setPayments(payments);
    }
  }

  private static boolean fits(EvmTransaction transaction, CallTrace trace) {
    return !(trace.failed() && Boolean.TRUE.equals(transaction.getReceipt().getSuccess()));
  }

  private static @Nullable CallTrace read(JsonParser json) throws IOException {
    Walk walk = new Walk();
    Outcome outcome = walk.frame(json);
    walk.payments.sort(Comparator.comparingInt(EvmPayment::getCall));
    return outcome == Outcome.NO_FRAME
        ? null
        : new CallTrace(outcome == Outcome.FAILED, walk.payments);
  }

  private enum Outcome {
    SUCCEEDED,
    FAILED,
    NO_FRAME
  }

  /** A frame's fields come in any order, so its error can follow the calls that it undoes. */
  private static final class Walk {
    final List<EvmPayment> payments = new ArrayList<>();
    private int calls;

    Outcome frame(JsonParser json) throws IOException {
      JsonFields.expect(json, JsonToken.START_OBJECT);
      int number = calls++;
      int earlier = payments.size();
      boolean failed = false;
      String type = null;
      ByteBuffer from = null;
      ByteBuffer to = null;
      ByteBuffer value = null;
      long gas = 0;
      long gasUsed = 0;
      for (String field; (field = JsonFields.nextField(json)) != null; ) {
        switch (field) {
          case "type" -> type = JsonFields.text(json).toLowerCase(Locale.ROOT);
          case "from" -> from = JsonFields.bytes(json);
          case "to" -> to = JsonFields.bytes(json);
          case "value" -> value = JsonFields.quantity(json);
          case "gas" -> gas = gas(json);
          case "gasUsed" -> gasUsed = gas(json);
          case "error" -> failed = !JsonFields.text(json).isEmpty();
          case "calls" -> children(json);
          default -> json.skipChildren();
        }
      }
      if (type == null) {
        return Outcome.NO_FRAME;
      }
      if (failed) {
        payments.subList(earlier, payments.size()).clear();
        return Outcome.FAILED;
      }
      // A contract that names itself as its heir pays nobody.
      boolean paysNobody = type.equals("selfdestruct") && Objects.equals(from, to);
      if (PAYING.contains(type)
          && !paysNobody
          && value != null
          && Amounts.unsigned(value).signum() > 0) {
        payments.add(new EvmPayment(0, number, type, party(from), party(to), value, gas, gasUsed));
      }
      return Outcome.SUCCEEDED;
    }

    private void children(JsonParser json) throws IOException {
      JsonFields.expect(json, JsonToken.START_ARRAY);
      while (json.nextToken() != JsonToken.END_ARRAY) {
        if (frame(json) == Outcome.NO_FRAME) {
          throw new NodeException("the node's call trace has a call without a type");
        }
      }
    }

    /** A system transaction can have all the gas that 64 bits hold. */
    private static long gas(JsonParser json) throws IOException {
      return Amounts.unsigned(JsonFields.quantity(json))
          .min(BigInteger.valueOf(Long.MAX_VALUE))
          .longValueExact();
    }

    private static ByteBuffer party(@Nullable ByteBuffer address) {
      if (address == null || address.remaining() != 20) {
        throw new NodeException("the node's call trace has a payment without its payer or payee");
      }
      return address;
    }
  }
}
