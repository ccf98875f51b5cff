// Sends a contract's source as it is saved, since a form would change its line ends and so its hash.
document.querySelector("form.verify")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [alert, status, button] = ["[role=alert]", "[role=status]", "button"].map((part) => form.querySelector(part));
  const ask = async (url, options) => {
    const response = await fetch(url, options);
    const answer = await response.json();
    if (!response.ok) {
      throw new Error(answer.detail);
    }
    return answer.data;
  };
  alert.hidden = button.disabled = true;
  status.textContent = "Compiling…";
  try {
    const body = form.querySelector("[type=file]").files[0] ?? form.querySelector("textarea").value;
    let verification = await ask(`${form.action}?${new URLSearchParams(new FormData(form))}`, { method: "POST", body });
    while (verification.state === "pending") {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      verification = await ask(`${form.dataset.verifications}/${verification.id}`);
    }
    if (verification.state !== "verified") {
      throw new Error(verification.reason);
    }
    location.assign(location.pathname);
  } catch (error) {
    alert.textContent = error.message;
    alert.hidden = button.disabled = false;
    status.textContent = "";
  }
});
