// What plain HTML lacks: rows that open, menus that close, and "/" for the search box.
const openMenus = () => document.querySelectorAll(".menu[open]");

document.addEventListener("click", ({ target }) => {
  openMenus().forEach((menu) => (menu.open = menu.contains(target)));
  const row = target.closest("tr[data-opens]");
  if (row && !target.closest("a") && getSelection().isCollapsed) {
    location.assign(row.dataset.opens);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    openMenus().forEach((menu) => {
      menu.open = false;
      menu.querySelector("summary").focus();
    });
  } else if (event.key === "/" && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    document.querySelector("[role=search] input")?.focus();
  }
});

// On a phone the current tab can lie beyond the edge.
for (const tab of document.querySelectorAll(":is(.sections, .tabs) [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft + tab.offsetWidth / 2 - innerWidth / 2;
}
