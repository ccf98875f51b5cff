// Does one task of Solc.java, which comes as JSON on standard input. It follows input.js.
const fs = require("fs");
const vm = require("vm");

const CODE = ["object", "linkReferences", "immutableReferences"];
const WANTED = ["abi", "metadata"].concat(
  ...["bytecode", "deployedBytecode"].map((code) => CODE.map((part) => `evm.${code}.${part}`)),
);

function solc(input, { compiler, milliseconds }) {
  // The compiler gets no require, no process and no import callback, so it has no way to a file.
  const sandbox = vm.createContext(Object.create(null));
  sandbox.input = JSON.stringify(input);
  const program = `
    var console = { log() {}, warn() {}, error() {} }, print = console.log;
    (function (Module) {
      ${fs.readFileSync(compiler, "utf8")}
      ;{
      const entry = Module._solidity_compile ? "solidity_compile" : "compileStandard";
      // The stack, where cwrap would put a string, is too small for a large input.
      const allocate = Module._solidity_alloc ?? Module._malloc;
      const length = lengthBytesUTF8(globalThis.input) + 1;
      const text = allocate(length);
      if (!text) throw new RangeError("out of memory");
      stringToUTF8(globalThis.input, text, length);
      return Module.cwrap(entry, "string", ["number", "number", "number"])(text, 0, 0);
    }})({})`;
  // The limit holds here too, so that a compile ends even if the server was killed.
  return JSON.parse(vm.runInContext(program, sandbox, { timeout: milliseconds }));
}

function compile(input, task) {
  const { file, contract } = task.target;
  const files = file !== null && Object.hasOwn(input.sources, file) ? [file] : Object.keys(input.sources);
  input.settings.outputSelection = Object.fromEntries(files.map((name) => [name, { [contract ?? "*"]: WANTED }]));
  const output = solc(input, task);
  const errors = (output.errors ?? []).filter((error) => error.severity === "error");
  if (errors.length > 0) {
    const shown = errors.slice(0, 3).map((error) => (error.formattedMessage ?? error.message).trim());
    throw new Refusal(`It does not compile. ${shown.join("\n")}`);
  }
  const all = files
    .flatMap((name) => Object.entries(output.contracts?.[name] ?? {}).map((entry) => describe(name, ...entry)))
    .filter((each) => each !== null && (contract === null || each.name === contract));
  return {
    sizes: all.slice(0, 5).map((each) => `${each.name} has ${each.runtime.object.length / 2}`),
    candidates: all.filter((each) => each.runtime.object.length === 2 * task.codeBytes).slice(0, 20),
  };
}

// Null for an interface or an abstract contract.
function describe(file, name, { abi, evm, metadata }) {
  if (!evm?.deployedBytecode?.object) {
    return null;
  }
  const code = ({ object, linkReferences = {}, immutableReferences = {} }) => ({
    object,
    libraries: Object.fromEntries(
      Object.entries(linkReferences).flatMap(([path, named]) =>
        Object.entries(named).map(([library, places]) => [`${path}:${library}`, places]),
      ),
    ),
    immutables: immutableReferences,
  });
  const { compiler, settings, sources } = JSON.parse(metadata);
  return {
    file,
    name,
    abi,
    creation: code(evm.bytecode),
    runtime: code(evm.deployedBytecode),
    compiler: compiler.version,
    settings,
    license: sources[file]?.license ?? null,
    files: Object.keys(sources),
  };
}

function perform(task) {
  const input = standardInput(fs.readFileSync(task.source, "utf8"), task.target);
  if (task.variant === "UNLINKED") {
    delete input.settings.libraries;
  } else if (task.variant === "RETOUCHED") {
    input.sources = mapValues(input.sources, ({ content }) => ({ content: `${content}\n` }));
  }
  if (task.kept === null) {
    return compile(input, task);
  }
  input.sources = Object.fromEntries(task.kept.map((name) => [name, input.sources[name]]));
  input.settings.outputSelection = { "*": { "*": ["abi", "metadata", "evm.bytecode", "evm.deployedBytecode"] } };
  return input;
}

try {
  fs.writeFileSync(1, JSON.stringify(perform(JSON.parse(fs.readFileSync(0, "utf8")))));
} catch (error) {
  const isRefusal = error instanceof Refusal;
  fs.writeFileSync(1, String(error?.message ?? error).slice(0, 2000));
  process.exitCode = isRefusal ? 20 : error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? 21 : 22;
}
