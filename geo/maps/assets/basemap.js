// The study's own streets, water and boundary, and the street names.

const NAMES_FROM_ZOOM = 15;
const NAME_SPACING = 260;
const NAME_FONT = "11px Helvetica, Arial, sans-serif";
// The share of the map that streets may cover. From afar, a large city's would run together into a grey sheet.
const MOST_INK = 0.08;

function prepareBasemap(data) {
  const { x, y } = worldPixels(data, data.units);
  let end = 0;
  const streets = data.lengths.map((length, index) => {
    const start = end;
    end += length;
    const [xs, ys] = [x.slice(start, end), y.slice(start, end)];
    const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    return { xs, ys, box, name: data.names[index] };
  });
  const theme = currentTheme();
  const look = { theme, colours: data.themes[theme] };
  return { ...data, ...look, streets, spacing: streetSpacing(streets, data.bounds), namesByZoom: new Map() };
}

// How far apart the streets are on average, in pixels at zoom 0.
function streetSpacing(streets, bounds) {
  const frame = leafletBounds(bounds);
  const [from, to] = [frame.getNorthWest(), frame.getSouthEast()].map((at) => L.CRS.EPSG3857.latLngToPoint(at, 0));
  const area = (to.x - from.x) * (to.y - from.y);
  const within = streetsWithin({ streets }, [from.x, from.y, to.x, to.y]);
  return area / within.reduce((total, { box }) => total + Math.hypot(box[2] - box[0], box[3] - box[1]), 0) || Infinity;
}

function streetsWithin(basemap, [left, top, right, bottom]) {
  return basemap.streets.filter(({ box }) => box[0] <= right && box[2] >= left && box[1] <= bottom && box[3] >= top);
}

// A layer of canvases. `paint` gets one whose origin is the tile's corner.
function paintedTiles(paint, options) {
  const layer = L.gridLayer(options);
  layer.createTile = ({ x, y, z }) => {
    const tile = document.createElement("canvas");
    tile.width = tile.height = 256 * devicePixelRatio;
    const context = tile.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    paint(context, x * 256, y * 256, z);
    return tile;
  };
  return layer;
}

function paintStreets(basemap, context, left, top, zoom) {
  const scale = 2 ** zoom;
  const reach = [left - 8, top - 8, left + 264, top + 264].map((edge) => edge / scale);
  for (const { xs, ys } of streetsWithin(basemap, reach)) {
    context.moveTo(xs[0] * scale - left, ys[0] * scale - top);
    for (let i = 1; i < xs.length; i++) context.lineTo(xs[i] * scale - left, ys[i] * scale - top);
  }
  context.strokeStyle = basemap.colours.street;
  context.lineJoin = "round";
  const wanted = Math.min(6, Math.max(0.8, 1.6 ** (zoom - 13)));
  context.lineWidth = Math.min(wanted, MOST_INK * basemap.spacing * scale);
  context.stroke();
}

// Placed once for each zoom, longest streets first, so that neighbouring tiles agree and names keep apart.
function placeNames(basemap, zoom) {
  const scale = 2 ** zoom;
  const taken = new Set();
  const names = [];
  for (const { xs, ys, name } of basemap.streets) {
    let untilNext = 45;
    for (let i = 1; name && i < xs.length; i++) {
      const [dx, dy] = [(xs[i] - xs[i - 1]) * scale, (ys[i] - ys[i - 1]) * scale];
      const length = Math.hypot(dx, dy);
      for (; untilNext < length; untilNext += NAME_SPACING) {
        const [x, y] = [xs[i - 1] * scale + (dx * untilNext) / length, ys[i - 1] * scale + (dy * untilNext) / length];
        const cells = [];
        for (let along = -3.2 * name.length; along <= 3.2 * name.length; along += 8) {
          cells.push(((x + (dx * along) / length) >> 4) * 2 ** 24 + ((y + (dy * along) / length) >> 4));
        }
        if (cells.some((cell) => taken.has(cell))) continue;
        cells.forEach((cell) => taken.add(cell));
        names.push({ x, y, name, angle: Math.atan(dy / dx) });
      }
      untilNext -= length;
    }
  }
  return names;
}

function paintNames(basemap, context, left, top, zoom) {
  if (!basemap.namesByZoom.has(zoom)) basemap.namesByZoom.set(zoom, placeNames(basemap, zoom));
  Object.assign(context, { font: NAME_FONT, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { fillStyle: basemap.colours.ink, strokeStyle: basemap.colours.land, lineWidth: 3 });
  for (const { x, y, name, angle } of basemap.namesByZoom.get(zoom)) {
    if (Math.abs(x - left - 128) > 256 || Math.abs(y - top - 128) > 256) continue;
    context.save();
    context.translate(x - left, y - top);
    context.rotate(angle);
    context.strokeText(name, 0, 0);
    context.fillText(name, 0, 0);
    context.restore();
  }
}

function addBasemap(map, basemap, { tiles }) {
  const { colours } = basemap;
  // Leaflet takes HTML. The tiles bring a credit of their own, which may be the same.
  const credited = map.attributionControl.getContainer().textContent.includes(basemap.credit);
  if (!credited) map.attributionControl.addAttribution(element("span", "", basemap.credit).outerHTML);
  map.createPane("land").style.zIndex = tiles ? 220 : 150;
  Object.assign(map.createPane("streets").style, { zIndex: 350, pointerEvents: "none" });
  Object.assign(map.createPane("names").style, { zIndex: 450, pointerEvents: "none", opacity: 0.8 });
  const still = { pane: "land", interactive: false };
  const outline = { color: colours.ink, opacity: 0.45, weight: 1, fillColor: colours.land, fillOpacity: tiles ? 0 : 1 };
  L.geoJSON(basemap.boundary, { ...still, style: outline }).addTo(map);
  if (tiles) return;
  L.geoJSON(basemap.parks, { ...still, style: { color: colours.park, fillOpacity: 1, weight: 1 } }).addTo(map);
  const water = ({ geometry }) => ({ color: colours.water, fillOpacity: 1, weight: /Line/.test(geometry.type) ? 6 : 1 });
  L.geoJSON(basemap.water, { ...still, style: water }).addTo(map);
  paintedTiles((...tile) => paintStreets(basemap, ...tile), { pane: "streets" }).addTo(map);
  paintedTiles((...tile) => paintNames(basemap, ...tile), { pane: "names", minZoom: NAMES_FROM_ZOOM }).addTo(map);
}
