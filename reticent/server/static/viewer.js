// Makes a page's scan zoomable, and ties its stories to their text. Without this script the scan is a plain
// picture, and choosing a story loads the page anew.

const figure = document.querySelector(".sheet");
const frame = figure.querySelector(".zoom");
const overlay = figure.querySelector(".overlay");
const tools = figure.querySelector(".tools");
const scroller = document.querySelector(".scroller");
const still = matchMedia("(prefers-reduced-motion)").matches;
frame.hidden = tools.hidden = figure.querySelector(".loading").hidden = false;
figure.querySelector(".plain").hidden = true;
tools.querySelector("[data-action=full_screen]").hidden = !document.fullscreenEnabled;

// OpenSeadragon's own IIIF source asks for sizes as "w,h", which level 1 of version 2 does not promise.
function tiled(service, width, height) {
  const tileSize = 512;
  const maxLevel = Math.ceil(Math.log2(Math.max(width, height)));
  function getTileUrl(level, column, row) {
    const scale = 2 ** (maxLevel - level);
    const side = tileSize * scale;
    const [x, y] = [column * side, row * side];
    const [across, down] = [Math.min(side, width - x), Math.min(side, height - y)];
    return `${service}/${x},${y},${across},${down}/${Math.ceil(across / scale)},/0/default.jpg`;
  }
  return { width, height, tileSize, maxLevel, minLevel: Math.min(9, maxLevel), getTileUrl };
}

const { image, service, width, height, focus: quoted } = figure.dataset;
// The canvas drawer shows images from servers that send no CORS headers.
const viewer = OpenSeadragon({
  element: frame,
  tileSources: [service ? tiled(service, +width, +height) : { type: "image", url: image }],
  drawer: "canvas",
  showNavigationControl: false,
  maxZoomPixelRatio: 3,
  visibilityRatio: 0.7,
  animationTime: still ? 0 : 0.6,
  gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
});

// The default smoothing makes small print ragged when a whole page is shown.
viewer.addHandler("tile-drawing", ({ context }) => (context.imageSmoothingQuality = "high"));
awaitImage(figure);
viewer.addHandler("tile-loaded", () => setImageState(figure, "loaded"));
for (const failure of ["open-failed", "tile-load-failed"]) {
  viewer.addHandler(failure, () => setImageState(figure, "failed"));
}

/** Bring a box of the page into view, large enough to read: in the middle, or from its top if it is long. */
function show([x, y, across, down], immediately) {
  const unit = overlay.viewBox.baseVal.width;
  const shape = frame.clientHeight / frame.clientWidth;
  if (!shape) return;
  const wide = Math.min(Math.max(across * (frame.clientWidth < 600 ? 1.06 : 1.5), unit / 6), 1.06 * unit);
  const top = y - Math.max((wide * shape - down) / 2, wide / 25);
  const sides = [x + (across - wide) / 2, top, wide, wide * shape];
  viewer.viewport.fitBounds(new OpenSeadragon.Rect(...sides.map((side) => side / unit)), immediately);
}

const boxOf = (rect) => [rect.x, rect.y, rect.width, rect.height].map((side) => side.baseVal.value);
const storyIn = (parent, key) => [...(parent?.querySelectorAll("[data-story]") ?? [])].find((one) => one.dataset.story === key);

viewer.addHandler("open", () => {
  if (!overlay) return;
  const holder = document.createElement("div");
  holder.append(overlay);
  viewer.addOverlay({ element: holder, location: viewer.world.getItemAt(0).getBounds() });
  const first = overlay.querySelector(".chosen rect") ?? overlay.querySelector(".marked");
  if (quoted || first) show(quoted ? quoted.split(" ").map(Number) : boxOf(first), true);
});

/** Mark a story in both places, and bring it into view in the one that was not clicked. */
function choose(key, clicked) {
  const [region, text] = [storyIn(overlay, key), storyIn(scroller, key)];
  if (!region || !text) return false;
  for (const one of document.querySelectorAll(".chosen")) one.classList.remove("chosen");
  for (const one of [region, text]) one.classList.add("chosen");
  if (clicked === scroller) show(boxOf(region.querySelector("rect")), still);
  else text.scrollIntoView({ behavior: still ? "auto" : "smooth" });
  return true;
}

// The viewer takes every click on the scan, so that a drag follows no link.
overlay?.addEventListener("click", (event) => event.preventDefault());
viewer.addHandler("canvas-click", ({ quick, originalEvent: { clientX, clientY } }) => {
  const region = quick && document.elementFromPoint(clientX, clientY)?.closest("[data-story]");
  if (region && !choose(region.dataset.story, frame)) location.assign(region.href.baseVal);
});

scroller.addEventListener("click", (event) => {
  const [story, link] = [event.target.closest("[data-story]"), event.target.closest("a")];
  const meant = link ? link.matches("[data-choose]") && !(event.ctrlKey || event.metaKey) : getSelection().isCollapsed;
  if (story && meant && choose(story.dataset.story, scroller)) event.preventDefault();
});

const actions = {
  zoom_in: () => viewer.viewport.zoomBy(1.6).applyConstraints(),
  zoom_out: () => viewer.viewport.zoomBy(1 / 1.6).applyConstraints(),
  whole: () => viewer.viewport.goHome(),
  full_screen: () => (document.fullscreenElement ? document.exitFullscreen() : figure.closest(".viewer").requestFullscreen()),
};
for (const button of tools.children) button.addEventListener("click", actions[button.dataset.action]);
