package io.chaintally.contracts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.chaintally.contracts.Bytecode.Place;
import io.chaintally.contracts.StandardJson.Variant;
import io.chaintally.contracts.Verified.Match;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compiles one source, as often as it takes to say how it matches some deployed code. */
record Comparison(Solc solc, Path compiler, StandardJson source, Deployment deployment) {
  /**
   * A match.
   *
   * @param creationHashes where the creation code may differ
   */
  record Found(Match match, Compiled contract, Variant variant, List<Place> creationHashes) {}

  Found find(Target target) throws IOException, InterruptedException {
    CompilerOutput output = compile(target, Variant.AS_GIVEN);
    List<Compiled> near =
        output.candidates().stream()
            .filter(each -> fits(each, each.runtime().seemingHashes()))
            .toList();
    for (Compiled each : near) {
      if (isFull(each)) {
        return new Found(Match.FULL, each, Variant.AS_GIVEN, List.of());
      }
    }
    if (near.isEmpty()) {
      throw mismatch(output);
    }
    if (near.size() > 1) {
      throw new Rejection(
          "Several contracts in the source have this code. Name one, with its file.");
    }
    return closest(near.get(0), target.narrowedTo(near.get(0)), output);
  }

  private Found closest(Compiled near, Target only, CompilerOutput output)
      throws IOException, InterruptedException {
    if (!near.isHashed() && fits(near, List.of())) {
      return new Found(Match.PARTIAL, near, Variant.AS_GIVEN, List.of());
    }
    if (near.isLinked()) {
      // Tools link after they compile, and then send the addresses as settings, which are hashed.
      for (Compiled unlinked : compile(only, Variant.UNLINKED).candidates()) {
        if (isFull(unlinked)) {
          return new Found(Match.FULL, unlinked, Variant.UNLINKED, List.of());
        }
      }
    }
    for (Compiled retouched : compile(only, Variant.RETOUCHED).candidates()) {
      if (fits(near, near.runtime().provenHashes(retouched.runtime()))) {
        return new Found(
            Match.PARTIAL,
            near,
            Variant.AS_GIVEN,
            near.creation().provenHashes(retouched.creation()));
      }
    }
    throw mismatch(output);
  }

  private boolean isFull(Compiled contract) {
    return contract.isHashed() && fits(contract, List.of());
  }

  private boolean fits(Compiled contract, List<Place> hashes) {
    return contract.runtime().isDeployedAs(deployed(), deployment.address(), hashes);
  }

  private CompilerOutput compile(Target target, Variant variant)
      throws IOException, InterruptedException {
    // Compilers before 0.5 take no wildcard for the file beside a contract's name.
    Set<String> files =
        target.file() != null && source.files().contains(target.file())
            ? Set.of(target.file())
            : source.files();
    Map<String, List<String>> wanted =
        Map.of(requireNonNullElse(target.contract(), "*"), CompilerOutput.WANTED);
    try (Spool input = new Spool();
        Spool output = new Spool()) {
      source.write(variant, source.files(), Maps.asMap(files, file -> wanted), input.file());
      solc.compile(compiler, input.file(), output.file());
      return new CompilerOutput(output.file(), deployed().length() / 2);
    }
  }

  String deployed() {
    return deployment.code().substring(2);
  }

  private Rejection mismatch(CompilerOutput output) {
    if (output.sizes().isEmpty()) {
      return new Rejection(
          "The source has no contract of that name with code. An interface or an abstract contract has none.");
    }
    return new Rejection(
        "The compiled code is not the deployed code, which has %d bytes (%s). Check the source, the compiler's version and its settings."
            .formatted(deployed().length() / 2, String.join(", ", output.sizes())));
  }
}
