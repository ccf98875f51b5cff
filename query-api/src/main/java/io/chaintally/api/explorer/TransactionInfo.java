package io.chaintally.api.explorer;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.chaintally.api.Row;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A transaction and its outcome.
 *
 * @param fee the whole fee, where the chain states one
 * @param gasFee what its gas cost, without blob or L1 fees
 * @param inputs how many outputs it spends, on chains that have them
 * @param change in an address's list on such a chain, what it did to the native balance, if known
 * @param voided true for the entry that voids it and the one that had counted it, and else left out
 * @param input null where a list leaves it out
 */
public record TransactionInfo(
    String hash,
    long height,
    String time,
    long position,
    @Nullable String type,
    @Nullable String from,
    @Nullable String to,
    @Nullable String createdContract,
    @Nullable Boolean success,
    @Nullable String value,
    @Nullable String nonce,
    @Nullable String gasLimit,
    @Nullable String gasUsed,
    @Nullable String gasPrice,
    @Nullable String fee,
    @Nullable String gasFee,
    @Nullable String selector,
    @Nullable String issuedBy,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long inputs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long outputs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String change,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean voided,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String input) {

  private static final int SELECTOR_LENGTH = 10;

  static String columns(boolean withInput) {
    return """
        hash, height, time, position, type, from_address, to_address, created_contract, success,
        value, nonce, gas_limit, gas_used, gas_price, fee, issued_by, inputs, outputs,
        concat('0x', lower(hex(%s))) AS input_text
        """
        .formatted(withInput ? "input" : "substring(input, 1, 4)");
  }

  static TransactionInfo of(Row row, boolean withInput) {
    return of(row, withInput, null);
  }

  static TransactionInfo of(Row row, boolean withInput, @Nullable String change) {
    String input = row.text("input_text");
    String to = row.textOrNull("to_address");
    String gasUsed = row.amount("gas_used");
    String gasPrice = row.amount("gas_price");
    // Where gas has no price, the input is a note.
    boolean isCall = to != null && gasPrice != null && input.length() >= SELECTOR_LENGTH;
    return new TransactionInfo(
        row.text("hash"),
        row.number("height"),
        row.time("time").toString(),
        row.number("position"),
        row.textOrNull("type"),
        row.textOrNull("from_address"),
        to,
        row.textOrNull("created_contract"),
        row.record().hasValue("success") ? row.flag("success") : null,
        row.amount("value"),
        row.amount("nonce"),
        row.amount("gas_limit"),
        gasUsed,
        gasPrice,
        row.amount("fee"),
        gasUsed == null || gasPrice == null
            ? null
            : new BigInteger(gasUsed).multiply(new BigInteger(gasPrice)).toString(),
        isCall ? input.substring(0, SELECTOR_LENGTH) : null,
        row.textOrNull("issued_by"),
        row.numberOrNull("inputs"),
        row.numberOrNull("outputs"),
        change,
        row.flag("voided"),
        withInput ? input : null);
  }
}
