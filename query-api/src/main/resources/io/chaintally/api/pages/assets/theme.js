// Not a module, so that it runs before the first paint and no page flashes in the other theme.
{
  const root = document.documentElement;
  root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.addEventListener("click", (event) => {
    if (event.target.closest(".theme")) {
      root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
      localStorage.setItem("theme", root.dataset.theme);
    }
  });
  root.dataset.theme = localStorage.getItem("theme") ?? root.dataset.theme;
}
