// Lays a viewer over the page's scan. Without this script the scan is a plain picture.

const figure = document.querySelector("[data-tiles]");
const plain = figure.querySelector("svg, img");
const frame = figure.querySelector(".zoom");
const buttons = figure.querySelector(".paging");
frame.hidden = buttons.hidden = false;

// OpenSeadragon's own IIIF source asks for sizes as "w,h", which level 1 of version 2 does not promise.
function tiled({ service, width, height }) {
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

const source = JSON.parse(figure.dataset.tiles);
// The canvas drawer shows images from servers that send no CORS headers.
const viewer = OpenSeadragon({
  element: frame,
  tileSources: [source.service ? tiled(source) : source],
  drawer: "canvas",
  showNavigationControl: false,
  maxZoomPixelRatio: 3,
  visibilityRatio: 1,
  animationTime: matchMedia("(prefers-reduced-motion)").matches ? 0 : 0.6,
});

viewer.addHandler("open", () => {
  const marks = [...plain.querySelectorAll("rect")].map((mark) => {
    const sides = [mark.x, mark.y, mark.width, mark.height];
    return new OpenSeadragon.Rect(...sides.map((side) => side.baseVal.value / plain.viewBox.baseVal.width));
  });
  for (const location of marks) {
    viewer.addOverlay({ element: Object.assign(document.createElement("div"), { className: "match" }), location });
  }
  if (marks.length) {
    const all = marks.reduce((a, b) => a.union(b));
    viewer.viewport.fitBoundsWithConstraints(new OpenSeadragon.Rect(all.x - 0.2, all.y - 0.05, all.width + 0.4, all.height + 0.1), true);
  }
});
for (const failure of ["open-failed", "tile-load-failed"]) {
  viewer.addHandler(failure, () => (figure.querySelector("[data-no-image]").hidden = false));
}
plain.setAttribute("hidden", "");

buttons.addEventListener("click", ({ target }) => {
  const factor = { zoom_in: 1.6, zoom_out: 1 / 1.6 }[target.dataset.action];
  if (factor) viewer.viewport.zoomBy(factor).applyConstraints();
  else if (target.dataset.action) viewer.viewport.goHome();
});
