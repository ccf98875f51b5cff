package io.chaintally.api.contracts;

import static io.chaintally.api.Feature.CONTRACTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Budget;
import io.chaintally.api.Envelope;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.contracts.VerifiedContracts.ContractInfo;
import io.chaintally.contracts.Deployment;
import io.chaintally.contracts.Rejection;
import io.chaintally.contracts.Spool;
import io.chaintally.contracts.Target;
import io.chaintally.contracts.Verification;
import io.chaintally.contracts.Verified;
import io.chaintally.files.Text;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;

/** A contract's source, and the way to verify one. */
public record ContractRoutes(Networks networks, VerifiedContracts contracts) {
  private static final String CONTRACT = "/contracts/{address}";
  private static final int MAX_SHOWN_CHARACTERS = 500_000;

  /**
   * One source file.
   *
   * @param isCut whether it goes on. The standard JSON has all of it
   */
  public record SourceFile(String file, String content, boolean isCut) {}

  record Submitted(Verification data) {}

  public List<Route> all() {
    Route.Builder verify =
        Route.of(
                CONTRACTS,
                CONTRACT + "/verify",
                "Queue a Solidity file or standard JSON for verification")
            .takes(
                Parameter.text("compiler", "Its version, such as 0.8.30.").required(),
                Parameter.text(
                    "contract", "Token or src/Token.sol:Token. Default: whichever matches."),
                Parameter.number("optimizerRuns", "For a Solidity file. Default: no optimizer."),
                Parameter.text("evmVersion", "For a Solidity file. Default: the compiler's."))
            .gives(Route.JSON, Submitted.class);
    List<String> accepted = verify.queryNames();
    return List.of(
        Route.of(CONTRACTS, CONTRACT, "A contract's verified source, ABI and proxy")
            .one(ContractInfo.class, (Route.Uncached) this::describe),
        Route.of(CONTRACTS, CONTRACT + "/source", "One file of a verified source")
            .takes(Parameter.text("file", "Its path. Default: the contract's own."))
            .one(SourceFile.class, (Route.Uncached) this::source),
        Route.of(CONTRACTS, CONTRACT + "/input", "A verified source as standard JSON")
            .gives(Route.JSON, JsonNode.class)
            .download(this::input),
        verify.upload(context -> verify(context, accepted)),
        Route.of(CONTRACTS, "/verifications/{verification}", "What has become of a queued source")
            .takes(Parameter.text("verification", "The id that it was given."))
            .one(Verification.class, (Route.Uncached) this::verification));
  }

  private Envelope describe(Reading reading, Parameters request) {
    return reading.answer(contracts.describe(reading.network(), deployment(reading, request)));
  }

  private Envelope source(Reading reading, Parameters request) {
    Deployment code = deployment(reading, request);
    Verified verified = verified(code);
    String file = requireNonNullElse(request.text("file"), verified.file());
    if (!verified.files().contains(file)) {
      throw Problem.notFound("The contract's source has no such file.");
    }
    String text =
        Budget.waitFor(
            () -> contracts.store().text(code, verified, file, MAX_SHOWN_CHARACTERS + 1));
    boolean isCut = text.codePointCount(0, text.length()) > MAX_SHOWN_CHARACTERS;
    return reading.answer(
        new SourceFile(
            file,
            isCut ? text.substring(0, text.offsetByCodePoints(text.length(), -1)) : text,
            isCut));
  }

  private void input(Reading reading, Parameters request, Context context) throws IOException {
    Deployment code = deployment(reading, request);
    try (Spool input = contracts.store().input(code, verified(code))) {
      context
          .contentType(Route.JSON)
          .header(
              "Content-Disposition", "attachment; filename=\"%s.json\"".formatted(code.address()));
      Files.copy(input.file(), context.outputStream());
    } catch (Rejection e) {
      throw VerifiedContracts.problem(e);
    }
  }

  private void verify(Context context, List<String> accepted) throws IOException {
    Reading reading = networks.read(context);
    Parameters request = new Parameters(context, reading.network().format(), accepted);
    try (Spool source = new Spool()) {
      long runs = request.number("optimizerRuns", 0, 0xffff_ffffL, -1);
      Target target =
          Target.of(
              request.text("compiler"),
              request.text("contract"),
              runs < 0 ? null : runs,
              request.text("evmVersion"));
      try (Writer out = new OutputStreamWriter(source.writing(), UTF_8)) {
        Text.reader(context.bodyInputStream()).transferTo(out);
      }
      Budget.current().restart();
      Json.send(
          context, new Submitted(contracts.submit(deployment(reading, request), target, source)));
    } catch (Rejection e) {
      throw VerifiedContracts.problem(e);
    }
  }

  private Envelope verification(Reading reading, Parameters request) {
    return reading.answer(contracts.verification(requireNonNull(request.text("verification"))));
  }

  private Deployment deployment(Reading reading, Parameters request) {
    Deployment code = contracts.deployment(reading.network(), request.address());
    if (code == null) {
      throw Problem.notFound("The node has no contract at this address.");
    }
    return code;
  }

  private Verified verified(Deployment code) {
    Verified verified = contracts.verified(code);
    if (verified == null) {
      throw Problem.notFound("No source is verified for the code at this address.");
    }
    return verified;
  }
}
