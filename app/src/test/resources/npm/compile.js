// Prints the creation code of each contract in a Solidity file, as JSON by name.
const fs = require("fs");
const solc = require("solc");

const input = {
  language: "Solidity",
  sources: { main: { content: fs.readFileSync(process.argv[2], "utf8") } },
  settings: { evmVersion: "cancun", outputSelection: { main: { "*": ["evm.bytecode.object"] } } },
};
const read = (path) => ({ contents: fs.readFileSync(require.resolve(path), "utf8") });
const output = JSON.parse(solc.compile(JSON.stringify(input), { import: read }));

const errors = (output.errors ?? []).filter((error) => error.severity === "error");
if (errors.length > 0) {
  throw new Error(errors.map((error) => error.formattedMessage).join("\n"));
}
const codes = Object.entries(output.contracts.main).map(([name, contract]) => [
  name,
  "0x" + contract.evm.bytecode.object,
]);
console.log(JSON.stringify(Object.fromEntries(codes)));
