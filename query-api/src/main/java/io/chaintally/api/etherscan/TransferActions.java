package io.chaintally.api.etherscan;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.api.etherscan.Surroundings.Place;
import io.chaintally.api.explorer.Transfers;
import io.chaintally.api.explorer.Transfers.TransferInfo;
import io.chaintally.chains.Scope;
import io.chaintally.schemas.Lookup.TokenKind;
import java.util.List;
import java.util.Objects;

/** The transfers of an address, of a contract, or of both. */
final class TransferActions {
  private TransferActions() {}

  static Answer list(Inquiry asked, TokenKind kind) {
    Reading reading = asked.reading();
    String address = asked.addressOrNull("address");
    String contract = asked.addressOrNull("contractaddress");
    if (address == null && contract == null) {
      throw Problem.badParameter("address", "give it, contractaddress or both");
    }
    Scope scope = reading.network().scope();
    if (!scope.tokens().isEmpty() && (contract == null || scope.itemsOf(contract) != null)) {
      throw Problem.unanswerable(
          "Pass a contractaddress that is wholly in the network's scope, %s.".formatted(scope));
    }
    TokenInfo token =
        contract == null ? null : Tokens.find(reading, List.of(contract)).get(contract);
    boolean beganInIndex = token != null && token.knowsEveryHolder();
    return History.of(asked, "startblock", "endblock", Paging.WINDOW, beganInIndex)
        .answer(
            "No transactions found",
            slice -> {
              List<TransferInfo> found = Transfers.find(reading, address, contract, kind, slice);
              Surroundings around =
                  new Surroundings(
                      reading,
                      Lists.transform(found, TransferActions::placeOf),
                      Surroundings.Needs.ALL);
              return found.stream().map(each -> fields(each, kind, around)).toList();
            });
  }

  private static Place placeOf(TransferInfo transfer) {
    return new Place(transfer.height(), transfer.transaction());
  }

  private static Fields fields(TransferInfo transfer, TokenKind kind, Surroundings around) {
    Place place = placeOf(transfer);
    Fields fields =
        around
            .start(place, transfer.time())
            .with("nonce", around.amount(place, "nonce"))
            .with("from", transfer.from())
            .with("to", transfer.to())
            .with("contractAddress", transfer.contract())
            .with("tokenName", Strings.nullToEmpty(transfer.name()))
            .with("tokenSymbol", Strings.nullToEmpty(transfer.symbol()))
            .with("gas", around.amount(place, "gas_limit"))
            .with("gasPrice", around.amount(place, "gas_price"))
            .with("gasUsed", around.amount(place, "gas_used"))
            // Etherscan's own word, in a field that typed clients require.
            .with("input", "deprecated")
            .with("methodId", around.methodId(place))
            .with("logIndex", transfer.logIndex());
    return switch (kind) {
      case FUNGIBLE ->
          fields
              .with("value", transfer.amount())
              .with("tokenDecimal", Objects.toString(transfer.decimals(), ""));
      case ERC721 -> fields.with("tokenID", transfer.item()).with("tokenDecimal", 0);
      case ERC1155 -> fields.with("tokenID", transfer.item()).with("tokenValue", transfer.amount());
    };
  }
}
