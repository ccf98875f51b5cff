// Renders the page's live part again when a block comes, and every few seconds for the progress.
const MIN_GAP_MILLIS = 1000;
const MAX_GAP_MILLIS = 5000;

const live = document.querySelector("[data-live]");
let events;
let isStale = false;
let isLoading = false;
let loadedAt = Date.now();

// A hidden tab gives its connection back: a browser has only six for a host.
function listen() {
  events?.close();
  if (live.dataset.events && !document.hidden) {
    events = new EventSource(live.dataset.events);
    ["block", "reorg"].forEach((name) => events.addEventListener(name, () => (isStale = true)));
  }
}

// A part that the visitor is in is left alone, so that focus and selection are not lost.
function isInUse(part) {
  return part.matches(":focus-within") || (!getSelection().isCollapsed && getSelection().containsNode(part, true));
}

async function refresh() {
  const response = await fetch(live.dataset.live);
  if (!response.ok) throw new Error(response.statusText);
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  for (const part of fresh.content.querySelectorAll("[data-part]")) {
    const shown = document.querySelector(`[data-part="${part.dataset.part}"]`);
    if (shown && !isInUse(shown)) shown.replaceWith(part);
  }
}

async function tick() {
  if (document.hidden || isLoading || Date.now() - loadedAt < (isStale ? MIN_GAP_MILLIS : MAX_GAP_MILLIS)) return;
  [isLoading, isStale] = [true, false];
  document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  [isLoading, loadedAt] = [false, Date.now()];
}

if (live) {
  listen();
  document.addEventListener("visibilitychange", listen);
  setInterval(tick, 100);
}
