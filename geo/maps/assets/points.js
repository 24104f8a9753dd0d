// Points that group and open on zoom. Only the markers in view exist, so 50,000 blocks cost no more than 50.

const GROUP_PIXELS = 46;
const UNGROUPED_FROM_ZOOM = 17;

// What is drawn on one panel, in pixels. Every dot steps aside just far enough not to hide an earlier one, or be hidden.
class Room {
  static CELL = 40;
  cells = new Map();

  place(x, y, radius, { numbered = false } = {}) {
    for (let step = 0; ; step++) {
      const [distance, angle] = [(radius / 2) * Math.sqrt(step), step * 2.4];
      const dot = { x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle), radius };
      // A number must stay legible; of a plain dot, the centre is enough.
      const clear = (other) => Math.hypot(other.x - dot.x, other.y - dot.y) >= (numbered ? 0.9 * (radius + other.radius) : Math.max(radius, other.radius) + 1.5);
      if (step < 400 && !this.around(dot).every(clear)) continue;
      const key = this.key(dot.x, dot.y);
      this.cells.set(key, [...(this.cells.get(key) ?? []), dot]);
      return [dot.x, dot.y];
    }
  }

  key(x, y) {
    return Math.floor(x / Room.CELL) * 2 ** 24 + Math.floor(y / Room.CELL);
  }

  around({ x, y }) {
    const shifts = [-Room.CELL, 0, Room.CELL];
    return shifts.flatMap((across) => shifts.flatMap((down) => this.cells.get(this.key(x + across, y + down)) ?? []));
  }
}

function groupsInView(map, spots, { counts, shapes }) {
  const zoom = map.getZoom();
  const scale = 2 ** zoom;
  const { min, max } = map.getPixelBounds();
  const reach = zoom < UNGROUPED_FROM_ZOOM ? GROUP_PIXELS : 0;
  const cells = new Map();
  for (let spot = 0; spot < counts.length; spot++) {
    const [x, y] = [spots.x[spot] * scale, spots.y[spot] * scale];
    if (x < min.x - 100 || x > max.x + 100 || y < min.y - 100 || y > max.y + 100) continue;
    const shape = shapes ? shapes[spot] : 0;
    const key = reach ? (Math.floor(x / reach) * 2 ** 20 + Math.floor(y / reach)) * 2 ** 12 + shape : spot;
    const alone = { x, y, shape, count: counts[spot], spots: [spot] };
    if (cells.has(key)) absorb(cells.get(key), alone);
    else cells.set(key, alone);
  }
  if (!reach) return [...cells.values()];
  // Groups on either side of a cell's edge would overlap.
  const groups = [];
  for (const cell of [...cells.values()].sort((a, b) => b.count - a.count)) {
    const neighbour = groups.find((group) => group.shape === cell.shape && Math.hypot(group.x - cell.x, group.y - cell.y) < reach * 0.8);
    if (neighbour) absorb(neighbour, cell);
    else groups.push(cell);
  }
  return groups;
}

function absorb(group, other) {
  group.count += other.count;
  group.x += ((other.x - group.x) * other.count) / group.count;
  group.y += ((other.y - group.y) * other.count) / group.count;
  for (const spot of other.spots) group.spots.push(spot);
}

function spotPopup(layer, spot) {
  const total = layer.counts[spot];
  const lines = [];
  let shown = 0;
  runningTotals(layer.detailSpots).forEach((owner, i) => {
    if (owner !== spot) return;
    const [text, count] = [layer.details[layer.detailCodes[i]], layer.detailCounts[i]];
    lines.push(count > 1 ? `${text} × ${count.toLocaleString("en")}` : text);
    shown += count;
  });
  if (shown && shown < total) lines.push(`and ${(total - shown).toLocaleString("en")} more`);
  return popupContent([layer.titles[spot], `${layer.name}: ${total.toLocaleString("en")}`, ...lines]);
}

const compactNumber = new Intl.NumberFormat("en", { notation: "compact" });

function groupSize({ count }) {
  return count === 1 ? 13 : Math.min(38, 18 + 4.5 * Math.log10(count));
}

function groupIcon(group, colour) {
  const { count, spots } = group;
  const dot = element("div", spots.length > 1 ? "dot group" : "dot", count > 1 ? compactNumber.format(count) : "");
  dot.style.setProperty("--colour", colour);
  return L.divIcon({ html: dot, className: "", iconSize: [groupSize(group), groupSize(group)] });
}

// Each kind of layer below has `arrange(room)`, which lays it out for the map's present view.
function looseDots(layer, basemap, map, spots) {
  const radius = layer.counts.length < 25 ? 6.5 : layer.counts.length < 400 ? 4.5 : 3;
  const style = { color: basemap.colours.land, weight: radius / 5, fillColor: layer.colour, fillOpacity: 0.9 };
  const dots = layer.counts.map((count, spot) => {
    const at = map.unproject([spots.x[spot], spots.y[spot]], 0);
    return L.circleMarker(at, { ...style, radius: radius * Math.min(2, count ** 0.25) }).bindPopup(() => spotPopup(layer, spot));
  });
  const beside = { permanent: true, direction: "right", className: "dot-label" };
  if (layer.labelled) dots.forEach((one, spot) => one.bindTooltip(element("span", "", layer.titles[spot]), beside));
  const arrange = (room) => {
    const scale = 2 ** map.getZoom();
    dots.forEach((dot, spot) => dot.setLatLng(map.unproject(room.place(spots.x[spot] * scale, spots.y[spot] * scale, dot.getRadius()))));
  };
  return Object.assign(L.layerGroup(dots), { arrange });
}

function pointsLayer(layer, basemap, map, depth) {
  const spots = worldPixels(layer, basemap.units);
  if (!layer.grouped) return looseDots(layer, basemap, map, spots);
  const place = (spot) => map.unproject([spots.x[spot], spots.y[spot]], 0);
  const markers = L.layerGroup();
  const open = (group, at) => {
    if (group.spots.length === 1) return map.openPopup(spotPopup(layer, group.spots[0]), at);
    const bounds = L.latLngBounds(group.spots.map(place));
    const zoom = Math.max(map.getZoom() + 1, Math.min(UNGROUPED_FROM_ZOOM, map.getBoundsZoom(bounds.pad(0.2))));
    return map.setView(bounds.getCenter(), zoom);
  };
  const arrange = (room) => {
    markers.clearLayers();
    if (layer.shapes && !isZoomedIn(map, basemap)) return;
    for (const group of groupsInView(map, spots, layer)) {
      const at = map.unproject(room.place(group.x, group.y, groupSize(group) / 2, { numbered: true }));
      const marker = L.marker(at, { icon: groupIcon(group, layer.colour), zIndexOffset: depth * 1000 }).addTo(markers);
      marker.on("click keypress", () => open(group, at));
    }
  };
  return Object.assign(markers, { arrange });
}

function closeZoom(map, basemap) {
  return Math.min(UNGROUPED_FROM_ZOOM, map.getBoundsZoom(leafletBounds(basemap.bounds)) + 1.5);
}

function isZoomedIn(map, basemap) {
  return map.getZoom() >= closeZoom(map, basemap);
}

// Names on shapes: inside one that is wide enough, else beside it. With no room, a name is a dot until a zoom.
function labelsLayer(layer, shapes, basemap, map, popup) {
  const markers = L.layerGroup();
  const boundsOf = new Map(shapes.getLayers().map((shape) => [shape.feature.id, shape.getBounds()]));
  const arrange = (room) => {
    markers.clearLayers();
    room.labels ??= [];
    const middles = layer.labels.map(({ at }) => map.project([at[1], at[0]]));
    for (const [number, { shape, text }] of layer.labels.entries()) {
      const [bounds, middle, half] = [boundsOf.get(shape), middles[number], L.point(3.2 * text.length + 7, 9)];
      const { min, max } = L.bounds(map.project(bounds.getNorthWest()), map.project(bounds.getSouthEast()));
      const beside = [[middle.x, min.y - half.y], [middle.x, max.y + half.y], [max.x + half.x, middle.y], [min.x - half.x, middle.y]];
      // Close up, the inside is left to the markers.
      const inside = max.x - min.x > 1.4 * half.x && !isZoomedIn(map, basemap);
      const box = (centre) => L.bounds(centre.subtract(half), centre.add(half));
      const isFree = (at) => !room.labels.some((other) => other.overlaps(box(at))) && !middles.some((other) => other !== middle && box(at).contains(other));
      const centre = (inside ? [middle, ...beside] : [...beside, middle]).map((at) => L.point(at)).find(isFree);
      const fits = centre !== undefined;
      if (fits) room.labels.push(box(centre));
      const label = element("div", "shape-label", fits ? text : "");
      label.style.setProperty("--colour", layer.colour ?? basemap.colours.ink);
      const icon = L.divIcon({ html: label, className: "", iconSize: [0, 0] });
      const place = map.unproject(centre ?? middle);
      const marker = L.marker(place, { icon, title: text, zIndexOffset: fits ? 9000 : 8000 }).addTo(markers);
      marker.on("click keypress", () => map.openPopup(popup(shape, bounds), place));
    }
  };
  return Object.assign(markers, { arrange });
}

// `layers` is bottom first. The top one chooses first, so its dots lie truest.
function keepArranged(map, layers) {
  const arrange = () => {
    const room = new Room();
    for (const layer of [...layers].reverse()) if (map.hasLayer(layer)) layer.arrange(room);
  };
  // A panel that follows another ends a move at every step of a drag.
  const soon = L.Util.throttle(arrange, 150);
  arrange();
  map.on("moveend", soon);
  for (const layer of layers) layer.on("add", soon);
}
