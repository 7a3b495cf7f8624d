// Comforts only: every page works without this script.

for (const button of document.querySelectorAll("[data-copy]")) {
  const reference = button.parentElement;
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = reference.querySelector("[data-copied]");
    // Browsers offer the clipboard only over HTTPS or loopback. Elsewhere the selection is ready to copy.
    getSelection().selectAllChildren(text);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text.textContent);
      reference.querySelector("[role=status]").textContent = button.dataset.copy;
    }
  });
}

for (const form of document.querySelectorAll("[data-wait]")) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("submit", () => (status.textContent = form.dataset.wait));
  addEventListener("pageshow", () => (status.textContent = ""));
}

// An SVG image that fails is just blank.
for (const image of document.querySelectorAll(".cutting image")) {
  const probe = new Image();
  probe.addEventListener("error", () => {
    image.closest(".cutting").hidden = true;
    image.closest("figure").querySelector("[data-no-image]").hidden = false;
  });
  probe.src = image.href.baseVal;
}

// The page that the reader came from still has their filters, order and place.
for (const back of document.querySelectorAll("[data-back]")) {
  if (document.referrer && /\/(search|ask)$/.test(new URL(document.referrer).pathname)) back.href = document.referrer;
}
