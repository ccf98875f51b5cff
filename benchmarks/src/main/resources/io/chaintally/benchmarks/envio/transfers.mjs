import { indexer } from "envio";

const ZERO = "0x" + "0".repeat(40);
const wildcard = process.env.ALL_TOKENS === "true";

indexer.onEvent({ contract: "Token", event: "Transfer", wildcard }, async ({ event, context }) => {
  const token = event.srcAddress;
  const { from, to, value } = event.params;
  const height = event.block.number;
  context.Transfer.set({
    id: `${height}-${event.logIndex}`,
    height,
    token,
    sender: from,
    recipient: to,
    amount: value,
  });
  if (from === to) return;

  const add = async (holder, delta) => {
    if (holder === ZERO) return;
    const id = `${token}-${holder}`;
    const before = await context.Balance.get(id);
    context.Balance.set({ id, token, holder, amount: (before?.amount ?? 0n) + delta });
  };
  // Together, so that Envio can load all of a batch's balances at once.
  await Promise.all([add(from, -value), add(to, value)]);
});
