package io.chaintally.api.etherscan;

import static io.chaintally.api.Parameter.choice;
import static io.chaintally.api.Parameter.flag;
import static io.chaintally.api.Parameter.number;
import static io.chaintally.api.Parameter.text;

import com.google.common.collect.ImmutableList;
import io.chaintally.api.Parameter;
import java.util.stream.Stream;

/** What the actions take, for the OpenAPI document. */
final class EtherscanParameters {
  private static final String BLOCK = "A height, or latest.";

  static final ImmutableList<Parameter> ALL =
      ImmutableList.<Parameter>builder()
          .add(
              number("chainid", "Needed if several EVM networks are served."),
              text("network", "A network's name, where two have one chain id."),
              text("apikey", "Ignored."),
              text("address", "An account. For balancemulti up to 20, with commas."),
              text("contractaddress", "A token's contract."),
              text("txhash", "A transaction's hash."),
              text("tag", BLOCK),
              text("blockno", BLOCK),
              text("startblock", BLOCK),
              text("endblock", BLOCK),
              text("fromBlock", BLOCK),
              text("toBlock", BLOCK),
              number("page", "From 1."),
              number("offset", "The size of a page."),
              choice("sort", "By block. Default: asc.", "asc", "desc"),
              number("timestamp", "In Unix seconds."),
              choice("closest", "Default: before.", "before", "after"),
              flag("boolean", "Whether a block comes with whole transactions."),
              number("id", "Repeated in the proxy's answer."))
          .addAll(
              Stream.of("index", "position", "from", "to", "data", "value", "gas", "gasPrice")
                  .map(name -> text(name, "For the proxy, as in JSON-RPC."))
                  .iterator())
          .addAll(Stream.of(0, 1, 2, 3).map(place -> text("topic" + place, "32 bytes.")).iterator())
          .addAll(
              Stream.of("0_1", "0_2", "0_3", "1_2", "1_3", "2_3")
                  .map(pair -> choice("topic%s_opr".formatted(pair), "Default: and.", "and", "or"))
                  .iterator())
          .build();

  static final ImmutableList<Parameter> OF_CONTRACTS =
      ImmutableList.of(
          text("sourceCode", "A Solidity file or standard JSON, only in a form."),
          choice(
              "codeformat",
              "What the source is.",
              "solidity-single-file",
              "solidity-standard-json-input"),
          text("contractname", "Token or src/Token.sol:Token."),
          text("compilerversion", "Such as v0.8.30+commit.73712a01."),
          choice("optimizationUsed", "For a single file. Default: 0.", "0", "1"),
          number("runs", "The optimizer's. Default: 200."),
          text("evmversion", "For a single file. Default: the compiler's."),
          text("guid", "What verifysourcecode gave."));

  private EtherscanParameters() {}
}
