// Comforts only: every page works without this script.

const SECONDS_FOR_AN_IMAGE = 6;

/** Record that the image in `holder` is "loading", "slow", "failed" or "loaded", and show the notice for that. */
function setImageState(holder, state) {
  holder.dataset.state = state;
  for (const notice of holder.querySelectorAll("[data-when]")) notice.hidden = notice.dataset.when !== state;
}

/** Say so if the image in `holder` has neither come nor failed after a while. */
function awaitImage(holder) {
  if (!holder.dataset.state) setImageState(holder, "loading");
  setTimeout(() => holder.dataset.state === "loading" && setImageState(holder, "slow"), 1000 * SECONDS_FOR_AN_IMAGE);
}

// An image that fails is just blank. These events do not bubble, so they are caught on their way down.
// Chromium sends them for an SVG image only if an element listens, and not if the document does.
for (const [event, state] of [["load", "loaded"], ["error", "failed"]]) {
  document.documentElement.addEventListener(event, ({ target }) => {
    const holder = target.matches("img, image") && target.closest(".scan, .thumbnail");
    if (holder) setImageState(holder, state);
  }, true);
}

function offerCopying(button) {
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

function showWaiting(form) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("submit", () => (status.textContent = form.dataset.wait));
  addEventListener("pageshow", () => (status.textContent = ""));
}

/** A cutting that is wider than the screen opens at its marked words. */
function openCutting(cutting) {
  awaitImage(cutting.closest(".scan"));
  const mark = cutting.querySelector(".marked") ?? cutting.querySelector(".quoted");
  if (!mark) return;
  const [frame, words] = [cutting, mark].map((one) => one.getBoundingClientRect());
  cutting.scrollLeft += words.left - frame.left - Math.max((frame.width - words.width) / 2, 8);
}

function suggestTitles(input) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const reply = await fetch(`${input.dataset.suggest}?${new URLSearchParams({ title: input.value })}`);
      if (reply.ok) input.list.replaceChildren(...(await reply.json()).map((title) => new Option(title)));
    }, 200);
  });
}

function closeOnLeaving(menu) {
  document.addEventListener("pointerdown", ({ target }) => menu.contains(target) || (menu.open = false), true);
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("[data-copy]").forEach(offerCopying);
  document.querySelectorAll("[data-wait]").forEach(showWaiting);
  document.querySelectorAll(".cutting").forEach(openCutting);
  document.querySelectorAll("[data-suggest]").forEach(suggestTitles);
  document.querySelectorAll(".menu").forEach(closeOnLeaving);
  document.getElementById("cited")?.scrollIntoView();
});
