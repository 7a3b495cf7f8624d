const PAGE = 30;
const [form, more, shown] = ["filters", "more", "shown"].map((id) => document.getElementById(id));
const cases = [...document.querySelectorAll(".case")];
const plain = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[’‘ʼ`]/g, "'").toLowerCase().replace(/\s+/g, " ").trim();
// A case's own words, without the labels that all cases share.
const texts = cases.map((one) =>
  [...one.querySelectorAll("bdi, b, blockquote, .id, .candidate")].map((part) => plain(part.textContent)).join("\n"),
);
let room = PAGE;

function show(limit = room) {
  const { words, ...facets } = Object.fromEntries(new FormData(form));
  const wanted = Object.entries(facets).filter(([, value]) => value);
  const matching = cases.filter(
    (one, at) => wanted.every(([name, value]) => one.dataset[name] === value) && texts[at].includes(plain(words)),
  );
  const visible = new Set(matching.slice(0, limit));
  for (const one of cases) one.hidden = !visible.has(one);
  more.hidden = matching.length <= limit;
  const filter = [...wanted, ...(words ? [["words", words]] : [])].map((pair) => ` ${pair.join(": ")}`).join(",");
  shown.textContent = `${matching.length} of ${cases.length} cases match${filter}` + (more.hidden ? "." : `; the first ${limit} are shown.`);
  return matching;
}

form.addEventListener("input", () => { room = PAGE; show(); });
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  const next = room;
  room *= 3;
  show()[next].querySelector("summary").focus();
});
addEventListener("pageshow", () => show());
addEventListener("beforeprint", () => show(Infinity));
addEventListener("afterprint", () => show());
form.hidden = false;
show();
