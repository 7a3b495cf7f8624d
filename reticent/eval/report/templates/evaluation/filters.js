const PAGE = 30;
const [form, more, shown] = ["filters", "more", "shown"].map((id) => document.getElementById(id));
const cases = [...document.querySelectorAll(".case")];
let room = PAGE;

function show() {
  const { words, ...facets } = Object.fromEntries(new FormData(form));
  const wanted = Object.entries(facets).filter(([, value]) => value);
  const matching = cases.filter(
    (one) =>
      wanted.every(([name, value]) => one.dataset[name] === value) &&
      (!words || one.textContent.toLowerCase().includes(words.toLowerCase())),
  );
  const visible = new Set(matching.slice(0, room));
  for (const one of cases) one.hidden = !visible.has(one);
  more.hidden = matching.length <= room;
  shown.textContent = `${matching.length} of ${cases.length} cases match` + (more.hidden ? "." : `; the first ${room} are shown.`);
}

form.addEventListener("input", () => { room = PAGE; show(); });
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => { room *= 3; show(); });
form.hidden = false;
show();
