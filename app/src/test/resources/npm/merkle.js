// Takes a tree's file, a programme's URL and anvil's. Prints, for each leaf, what OpenZeppelin's
// MerkleProof says of the proof that the API gives.
const assert = require("assert");
const fs = require("fs");
const solc = require("solc");
const { ethers } = require("ethers");
const { StandardMerkleTree } = require("@openzeppelin/merkle-tree");

const [file, programme, node] = process.argv.slice(2);
const dump = JSON.parse(fs.readFileSync(file, "utf8"));
const tree = StandardMerkleTree.load(dump);
tree.validate();
assert.deepStrictEqual(StandardMerkleTree.of(dump.values.map((each) => each.value), dump.leafEncoding).dump(), dump);

const content = `
  import "@openzeppelin/contracts/utils/cryptography/MerkleProof.sol";
  contract Claims {
    function accepts(bytes32[] calldata proof, bytes32 root, ${dump.leafEncoding[0] === "string" ? "string calldata" : "address"} account, uint256 amount)
        external pure returns (bool) {
      return MerkleProof.verify(proof, root, keccak256(bytes.concat(keccak256(abi.encode(account, amount)))));
    }
  }`;
const input = {
  language: "Solidity",
  sources: { main: { content } },
  settings: { evmVersion: "cancun", outputSelection: { main: { "*": ["abi", "evm.deployedBytecode.object"] } } },
};
const read = (path) => ({ contents: fs.readFileSync(require.resolve(path), "utf8") });
const { abi, evm } = JSON.parse(solc.compile(JSON.stringify(input), { import: read })).contracts.main.Claims;

(async () => {
  const provider = new ethers.JsonRpcProvider(node);
  const claims = new ethers.Contract("0x" + "c1".repeat(20), abi, provider);
  await provider.send("anvil_setCode", [claims.target, "0x" + evm.deployedBytecode.object]);
  const verdicts = [];
  for (const [index, [account]] of tree.entries()) {
    const { proof, root, amount } = (await (await fetch(`${programme}/addresses/${account}/proof`)).json()).data;
    assert.deepStrictEqual([root, proof], [tree.root, tree.getProof(index)]);
    verdicts.push({
      account,
      amount,
      accepted: await claims.accepts(proof, root, account, amount),
      acceptedForMore: await claims.accepts(proof, root, account, BigInt(amount) + 1n),
    });
  }
  console.log(JSON.stringify(verdicts));
  provider.destroy();
})();
