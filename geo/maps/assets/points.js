// Points that group and open on zoom. Only the markers in view exist, so 50,000 blocks cost no more than 50.

const GROUP_PIXELS = 46;
const UNGROUPED_FROM_ZOOM = 17;

function groupsInView(map, spots, counts) {
  const zoom = map.getZoom();
  const scale = 2 ** zoom;
  const { min, max } = map.getPixelBounds();
  const reach = zoom < UNGROUPED_FROM_ZOOM ? GROUP_PIXELS : 0;
  const cells = new Map();
  for (let spot = 0; spot < counts.length; spot++) {
    const [x, y] = [spots.x[spot] * scale, spots.y[spot] * scale];
    if (x < min.x - 100 || x > max.x + 100 || y < min.y - 100 || y > max.y + 100) continue;
    const key = reach ? Math.floor(x / reach) * 2 ** 24 + Math.floor(y / reach) : spot;
    const alone = { x, y, count: counts[spot], spots: [spot] };
    if (cells.has(key)) absorb(cells.get(key), alone);
    else cells.set(key, alone);
  }
  if (!reach) return [...cells.values()];
  // Groups on either side of a cell's edge would overlap.
  const groups = [];
  for (const cell of [...cells.values()].sort((a, b) => b.count - a.count)) {
    const neighbour = groups.find((group) => Math.hypot(group.x - cell.x, group.y - cell.y) < reach * 0.8);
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

function groupIcon({ count, spots }, colour) {
  const size = count === 1 ? 13 : Math.min(38, 18 + 4.5 * Math.log10(count));
  const dot = element("div", spots.length > 1 ? "dot group" : "dot", count > 1 ? compactNumber.format(count) : "");
  dot.style.setProperty("--colour", colour);
  return L.divIcon({ html: dot, className: "", iconSize: [size, size] });
}

function looseDots(layer, basemap, place) {
  const radius = layer.counts.length < 25 ? 6.5 : layer.counts.length < 400 ? 4.5 : 3;
  const style = { color: basemap.colours.land, weight: radius / 5, fillColor: layer.colour, fillOpacity: 0.9 };
  const dot = (count, spot) => L.circleMarker(place(spot), { ...style, radius: radius * Math.min(2, count ** 0.25) });
  const dots = layer.counts.map((count, spot) => dot(count, spot).bindPopup(() => spotPopup(layer, spot)));
  const beside = { permanent: true, direction: "right", className: "dot-label" };
  if (layer.labelled) dots.forEach((one, spot) => one.bindTooltip(element("span", "", layer.titles[spot]), beside));
  return L.layerGroup(dots);
}

function pointsLayer(layer, basemap, map, depth) {
  const spots = worldPixels(layer, basemap.units);
  const place = (spot) => map.unproject([spots.x[spot], spots.y[spot]], 0);
  if (!layer.grouped) return looseDots(layer, basemap, place);
  const markers = L.layerGroup();
  const open = (group) => {
    if (group.spots.length === 1) return map.openPopup(spotPopup(layer, group.spots[0]), place(group.spots[0]));
    const bounds = L.latLngBounds(group.spots.map(place));
    const zoom = Math.max(map.getZoom() + 1, Math.min(UNGROUPED_FROM_ZOOM, map.getBoundsZoom(bounds.pad(0.2))));
    return map.setView(bounds.getCenter(), zoom);
  };
  const redraw = () => {
    markers.clearLayers();
    for (const group of groupsInView(map, spots, layer.counts)) {
      const options = { icon: groupIcon(group, layer.colour), zIndexOffset: depth * 1000 };
      const marker = L.marker(map.unproject([group.x, group.y]), options).addTo(markers);
      marker.on("click keypress", () => open(group));
    }
  };
  // A panel that follows another ends a move at every step of a drag.
  const redrawSoon = L.Util.throttle(redraw, 150);
  markers.on("add", () => (redraw(), map.on("moveend", redrawSoon)));
  markers.on("remove", () => map.off("moveend", redrawSoon));
  return markers;
}
