package io.chaintally.api.etherscan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import io.chaintally.api.contracts.VerifiedContracts;
import io.chaintally.api.contracts.VerifiedContracts.ContractInfo;
import io.chaintally.contracts.ContractStore;
import io.chaintally.contracts.Deployment;
import io.chaintally.contracts.Rejection;
import io.chaintally.contracts.Spool;
import io.chaintally.contracts.Target;
import io.chaintally.contracts.Verification;
import io.chaintally.contracts.Verified;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The contract module. Foundry and Hardhat compare its texts letter for letter. */
record ContractActions(VerifiedContracts contracts) {
  private static final String NOT_VERIFIED = "Contract source code not verified";

  Answer abi(Inquiry asked) {
    Verified verified = contracts.verified(code(asked, "address"));
    return verified == null ? refusal(NOT_VERIFIED) : Answer.ok(verified.abi().toString());
  }

  Answer source(Inquiry asked) {
    Deployment code = code(asked, "address");
    ContractInfo info = code == null ? null : contracts.describe(asked.reading().network(), code);
    Verified verified = info == null ? null : info.verified();
    Map<String, Object> fields = new LinkedHashMap<>();
    Splitter.on(' ')
        .split(
            "SourceCode ABI ContractName ContractFileName CompilerVersion OptimizationUsed Runs"
                + " ConstructorArguments EVMVersion Library LicenseType Proxy Implementation SwarmSource")
        .forEach(name -> fields.put(name, ""));
    fields.putAll(
        Map.of(
            "ABI", NOT_VERIFIED, "EVMVersion", "Default", "LicenseType", "Unknown", "Proxy", "0"));
    if (info != null && info.proxy() != null) {
      fields.putAll(Map.of("Proxy", "1", "Implementation", info.proxy().implementation()));
    }
    if (code == null || verified == null) {
      return Answer.ok(List.of(fields));
    }
    JsonNode optimizer = verified.settings().path("optimizer");
    fields.put("SourceCode", new StoredSource(contracts.store(), code, verified));
    fields.put("ABI", verified.abi().toString());
    fields.put("ContractName", verified.name());
    fields.put("ContractFileName", verified.file());
    fields.put("CompilerVersion", "v" + verified.compiler());
    // The compiler's metadata spells out the steps in place of the switch, where any was chosen.
    fields.put(
        "OptimizationUsed",
        optimizer.path("enabled").asBoolean(optimizer.at("/details/cse").asBoolean()) ? "1" : "0");
    fields.put("Runs", optimizer.path("runs").asText());
    fields.put(
        "ConstructorArguments",
        requireNonNullElse(verified.constructorArguments(), "0x").substring(2));
    fields.put("EVMVersion", verified.settings().path("evmVersion").asText("Default"));
    fields.put("Library", Joiner.on(';').withKeyValueSeparator(':').join(verified.libraries()));
    fields.put("LicenseType", requireNonNullElse(verified.license(), "None"));
    return new Answer.Large("1", "OK", List.of(fields));
  }

  /** Constructor arguments, libraries and the licence are read from the chain and the source. */
  Answer verify(Inquiry asked) {
    Arguments given = asked.arguments();
    given.choice("codeformat", "solidity-single-file", "solidity-standard-json-input");
    boolean isOptimized = given.choice("optimizationUsed", "0", "1").equals("1");
    Deployment code = code(asked, "contractaddress");
    if (code == null) {
      return refusal("Unable to locate ContractCode at " + asked.address("contractaddress"));
    }
    try {
      Target target =
          Target.of(
              given.verbatim("compilerversion"),
              given.verbatim("contractname"),
              isOptimized ? given.numberOr("runs", 200) : null,
              given.verbatim("evmversion"));
      return Answer.ok(contracts.submit(code, target, given.source()).id());
    } catch (Rejection e) {
      if (e.kind() == Rejection.Kind.ALREADY_VERIFIED) {
        return refusal("Contract source code already verified");
      }
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Answer status(Inquiry asked) {
    Verification verification =
        contracts.verification(asked.arguments().required("guid", id -> id));
    return switch (verification.state()) {
      case PENDING -> refusal("Pending in queue");
      case VERIFIED -> Answer.ok("Pass - Verified");
      case UNCHANGED -> refusal("Already Verified");
      case FAILED -> refusal("Fail - Unable to verify. " + verification.reason());
    };
  }

  private @Nullable Deployment code(Inquiry asked, String parameter) {
    return contracts.deployment(asked.reading().network(), asked.address(parameter));
  }

  private static Answer refusal(String text) {
    return new Answer.Plain("0", "NOTOK", text);
  }

  /** Standard JSON in a second pair of braces, which is read only as it is sent. */
  private record StoredSource(ContractStore store, Deployment code, Verified verified)
      implements JsonSerializable {
    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
      try (Spool input = store.input(code, verified);
          Reader text =
              CharSource.concat(
                      CharSource.wrap("{"),
                      MoreFiles.asCharSource(input.file(), UTF_8),
                      CharSource.wrap("}"))
                  .openStream()) {
        out.writeString(text, -1);
      }
    }

    @Override
    public void serializeWithType(
        JsonGenerator out, SerializerProvider provider, TypeSerializer types) throws IOException {
      serialize(out, provider);
    }
  }
}
