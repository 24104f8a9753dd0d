// Unpacking, safe text and the theme, for the other scripts.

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

function supportMarkers(iconUrl, shadowUrl) {
  L.Icon.Default.imagePath = "";
  L.Icon.Default.mergeOptions({ iconUrl, iconRetinaUrl: iconUrl, shadowUrl });
  // folium.Icon needs a plugin and fonts from the network. A dot of its colour stands in for it.
  function Icon({ markerColor = "blue" }) {
    const dot = element("div", "dot", "");
    dot.style.setProperty("--colour", CSS.supports("color", markerColor) ? markerColor : markerColor.replace(/^(light|dark)/, ""));
    return L.divIcon({ html: dot, className: "", iconSize: [18, 18] });
  }
  L.AwesomeMarkers = { Icon, icon: Icon };
  // folium's popups use jQuery only to parse their HTML.
  window.$ ??= (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content.children;
}
