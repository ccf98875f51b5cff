// A combobox whose options are links that the server renders and escapes.
const PAUSE_MILLIS = 150;

document.querySelectorAll("input[data-suggestions]").forEach((input) => {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  let timer;
  let request;
  let chosen;

  function choose(option) {
    chosen?.removeAttribute("aria-selected");
    chosen = option;
    chosen?.setAttribute("aria-selected", "true");
    chosen?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", chosen?.id ?? "");
  }

  function setOpen(open) {
    clearTimeout(timer);
    request?.abort();
    choose(undefined);
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
  }

  async function suggest() {
    const url = new URL(input.dataset.suggestions, location);
    url.searchParams.set("q", input.value);
    const { signal } = (request = new AbortController());
    try {
      const response = await fetch(url, { signal });
      if (!response.ok) throw new Error(response.statusText);
      list.innerHTML = await response.text();
    } catch {
      if (signal.aborted) return;
      list.innerHTML = "<p>No suggestions could be loaded.</p>";
    }
    list.querySelectorAll("[role=option]").forEach((option, i) => (option.id = `${list.id}-${i}`));
    setOpen(list.childElementCount > 0);
  }

  function suggestSoon() {
    setOpen(!list.hidden);
    timer = setTimeout(suggest, PAUSE_MILLIS);
  }

  input.addEventListener("input", suggestSoon);
  input.addEventListener("focus", suggestSoon);
  input.addEventListener("blur", () => setOpen(false));
  // The input keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) {
      suggestSoon();
    } else if (step) {
      const options = [...list.querySelectorAll("[role=option]")];
      const from = chosen ? options.indexOf(chosen) : Math.min(-step, 0);
      choose(options.at((from + step) % options.length));
    } else if (event.key === "Enter" && chosen) {
      chosen.click();
    } else if (event.key === "Escape" && !list.hidden) {
      setOpen(false);
    } else {
      return;
    }
    event.preventDefault();
  });
});
