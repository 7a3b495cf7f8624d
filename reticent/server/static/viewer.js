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

/**
 * Bring a box of the page into view: in the middle, or from its top if it is long. Given the `words` that
 * matter in it, zoom so that their `line` can be read, even if the rest of the box is then cut off.
 */
function show(box, immediately, words = box, line = 0) {
  const unit = overlay.viewBox.baseVal.width;
  const { clientWidth, clientHeight } = frame;
  if (!clientHeight) return;
  const forLine = (pixels) => (clientWidth * line) / pixels;
  const roomy = Math.max(box[2] * (clientWidth < 600 ? 1.06 : 1.5), line ? forLine(28) : unit / 6);
  const legible = line ? Math.max(forLine(14), 1.1 * words[2]) : Infinity;
  const sharp = (1.3 * unit) / viewer.viewport.getMaxZoom();
  const wide = Math.max(Math.min(roomy, legible, 1.06 * unit), sharp);
  const [x, y, across, down] = wide < box[2] ? words : box;
  const high = (wide * clientHeight) / clientWidth;
  const sides = [x + (across - wide) / 2, y - Math.max((high - down) / 2, wide / 25), wide, high];
  viewer.viewport.fitBounds(new OpenSeadragon.Rect(...sides.map((side) => side / unit)), immediately);
}

const boxOf = (rect) => [rect.x, rect.y, rect.width, rect.height].map((side) => side.baseVal.value);
const storyIn = (parent, key) => [...(parent?.querySelectorAll("[data-story]") ?? [])].find((one) => one.dataset.story === key);

viewer.addHandler("open", () => {
  if (!overlay) return;
  const holder = document.createElement("div");
  holder.append(overlay);
  viewer.addOverlay({ element: holder, location: viewer.world.getItemAt(0).getBounds() });
  const [story, match] = [".chosen rect", ".marked"].map((selector) => overlay.querySelector(selector));
  if (quoted) {
    const [cutting, lines] = JSON.parse(quoted);
    const [left, right] = [Math.min(...lines.map(([x]) => x)), Math.max(...lines.map(([x, , across]) => x + across))];
    show(cutting, true, [left, cutting[1], right - left, cutting[3]], lines[lines.length >> 1][3]);
  } else if (story) show(boxOf(story), true);
  else if (match) show(boxOf(match), true, boxOf(match), boxOf(match)[3]);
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
