// Launches the compiler's WebAssembly build: standard JSON in, standard JSON out.
const fs = require("fs");
const vm = require("vm");
const [compiler, milliseconds] = process.argv.slice(1);

// The compiler gets no require, no process and no import callback, so it has no way to a file.
const sandbox = vm.createContext(Object.create(null));
sandbox.input = fs.readFileSync(0, "utf8");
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

try {
  fs.writeFileSync(1, vm.runInContext(program, sandbox, { timeout: Number(milliseconds) }));
} catch (error) {
  fs.writeFileSync(1, String(error?.message ?? error));
  process.exitCode = 1;
}
