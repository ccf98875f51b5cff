// Asks the Etherscan-style API through ethers, and prints what ethers made of the answers.
const { Contract, EtherscanProvider } = require("ethers");

const [api, chainId, address, token, height] = process.argv.slice(2);

// ethers fixes Etherscan's host in these two methods.
class Ours extends EtherscanProvider {
  getUrl(module, params) {
    return this.moved(super.getUrl(module, params));
  }

  getPostUrl() {
    return this.moved(super.getPostUrl());
  }

  moved(url) {
    const { pathname, search } = new URL(url);
    return api + pathname + search;
  }
}

async function main() {
  const provider = new Ours(Number(chainId), "any-key");
  const sent = await provider.fetch("account", { action: "txlist", address, startblock: 0, endblock: 99999999 });
  const block = await provider.getBlock(Number(height), true);
  const receipt = await provider.getTransactionReceipt(sent[0].hash);
  const erc20 = new Contract(token, ["function balanceOf(address) view returns (uint256)"], provider);
  const answers = {
    height: await provider.getBlockNumber(),
    coins: await provider.getBalance(address),
    pastCoins: await provider.getBalance(address, Number(height)),
    blockHash: block.hash,
    blockTransactions: block.prefetchedTransactions.length,
    receiptAgrees: receipt.blockHash === sent[0].blockHash && receipt.cumulativeGasUsed === BigInt(sent[0].cumulativeGasUsed),
    called: await erc20.balanceOf(address),
    tokens: await provider.fetch("account", { action: "tokenbalance", address, contractaddress: token }, true),
    none: (await provider.fetch("account", { action: "tokentx", address: "0x" + "ab".repeat(20) })).length,
    refusal: await provider.fetch("account", { action: "txlistinternal", address }).catch((error) => error.info.result.message),
  };
  console.log(Object.values(answers).join("\n"));
  provider.destroy();
}

main();
