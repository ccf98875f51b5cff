// Turns what a user sent into the compiler's standard JSON. It runs here, under the compiler's
// memory limit, because 50 MiB of hostile JSON would not fit the server's heap.
class Refusal extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

function standardInput(text, { file, contract, optimizerRuns, evmVersion }) {
  const trimmed = text.trim();
  if (!trimmed) {
    throw new Refusal("The source is empty. Send a Solidity file or standard JSON.");
  }
  if (!trimmed.startsWith("{")) {
    return {
      language: "Solidity",
      sources: { [file ?? `${contract ?? "Contract"}.sol`]: { content: text } },
      settings: {
        optimizer: { enabled: optimizerRuns !== null, runs: optimizerRuns ?? 200 },
        evmVersion: evmVersion ?? undefined,
      },
    };
  }
  const sent = parse(trimmed);
  // A build-info file of Hardhat or Foundry holds the input.
  const { language, sources, settings = {} } = isObject(sent.input) ? sent.input : sent;
  if (language !== "Solidity" || !isObject(sources) || !isObject(settings)) {
    throw new Refusal('This is not standard JSON for Solidity. It needs "language": "Solidity" and "sources".');
  }
  // None of these changes the code. The model checker alone can run for hours.
  const { outputSelection, modelChecker, stopAfter, ...kept } = settings;
  return { language, sources: mapValues(sources, onlyContent), settings: kept };
}

function parse(json) {
  try {
    // Etherscan hands out standard JSON in a second pair of braces.
    return JSON.parse(json.startsWith("{{") ? json.slice(1, -1) : json);
  } catch (error) {
    throw new Refusal(`The JSON cannot be read: ${error.message}.`);
  }
}

function onlyContent(source, name) {
  if (typeof source?.content !== "string") {
    throw new Refusal(`The source ${name} has no "content". Put its text there: "urls" are not read.`);
  }
  return { content: source.content };
}
