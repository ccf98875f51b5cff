// Shows the exact value of the point under the pointer, or of the one that the arrow keys reach.
function read(point) {
  const chart = point.closest(".chart");
  chart.querySelector(".read")?.classList.remove("read");
  point.classList.add("read");
  chart.querySelector("figcaption b").textContent = point.dataset.value;
  chart.querySelector("figcaption span").textContent = point.dataset.label;
}

document.addEventListener("pointerover", ({ target }) => {
  if (target.matches(".point")) read(target);
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target.matches(".chart > svg")) {
    const points = [...event.target.querySelectorAll(".point")];
    const current = event.target.querySelector(".read") ?? points.at(-1);
    read(points[points.indexOf(current) + step] ?? current);
    event.preventDefault();
  }
});
