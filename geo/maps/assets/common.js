// Unpacking, colours and safe text, for the other scripts.

async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function runningTotals(steps) {
  let total = 0;
  return steps.map((step) => (total += step));
}

// Positions in pixels at zoom 0, from steps in whole units of a degree.
function worldPixels({ x, y }, units) {
  const northing = (latitude) => Math.asinh(Math.tan((latitude * Math.PI) / 180)) / Math.PI;
  return {
    x: runningTotals(x).map((value) => 128 * (1 + value / units / 180)),
    y: runningTotals(y).map((value) => 128 * (1 - northing(value / units))),
  };
}

function leafletBounds([west, south, east, north]) {
  return L.latLngBounds([south, west], [north, east]);
}

// The only way that text reaches the page.
function element(tag, className, text, parent) {
  const made = L.DomUtil.create(tag, className, parent);
  made.textContent = text;
  return made;
}

function popupContent([title, ...lines]) {
  const content = element("div", "", "");
  element("strong", "", title, content);
  for (const line of lines) element("div", "", line, content);
  return content;
}

// A map follows the page that holds it, whose text is light in a dark theme.
function currentTheme() {
  const colour = window.frameElement && parent.getComputedStyle(window.frameElement).color;
  return colour && Number(colour.match(/\d+/)[0]) > 128 ? "dark" : "light";
}

function rampColour(stops, position) {
  const along = position * (stops.length - 1);
  const below = Math.min(Math.floor(along), stops.length - 2);
  const channel = (stop, i) => parseInt(stop.slice(1 + 2 * i, 3 + 2 * i), 16);
  const share = along - below;
  return [0, 1, 2, 3].map((i) => channel(stops[below], i) * (1 - share) + channel(stops[below + 1], i) * share);
}
