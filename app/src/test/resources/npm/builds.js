// Prints what a developer has after building the contracts in a folder, and a call that ethers encoded.
const fs = require("fs");
const solc = require("solc");
const { Interface } = require("ethers");

const source = (name) => ({ content: fs.readFileSync(`${process.argv[2]}/${name}`, "utf8") });
const build = (sources, settings) => {
  const outputSelection = { "*": { "*": ["abi", "evm.bytecode.object", "evm.deployedBytecode.object"] } };
  const input = { language: "Solidity", sources, settings: { evmVersion: "cancun", outputSelection, ...settings } };
  const output = JSON.parse(solc.compile(JSON.stringify(input)));
  return { input, contracts: Object.assign({}, ...Object.values(output.contracts)) };
};

const shop = build(
  { "src/Shop.sol": source("Shop.sol"), "src/Fees.sol": source("Fees.sol") },
  { optimizer: { enabled: true, runs: 300 } },
);
const small = build({ "Small.sol": source("Small.sol") }, {});
const bare = build({ "Small.sol": source("Small.sol") }, { metadata: { appendCBOR: false } });
const buy = new Interface(shop.contracts.Shop.abi).encodeFunctionData("buy", [
  [["<b>tea</b> ü", [-3, 4]], ["", [0, 32767]]],
  "0x01020304",
]);
console.log(JSON.stringify({ version: solc.version().replace(/\.Emscripten.*/, ""), shop, small, bare, buy }));
