// A whole map: panels that pan together, the remembered view, the slider, the legend and the text of the layers.

const FRAME_MILLISECONDS = 900;

function panTogether(maps) {
  let leading = false;
  for (const leader of maps) {
    leader.on("move", () => {
      if (leading) return;
      leading = true;
      for (const map of maps) if (map !== leader) map.setView(leader.getCenter(), leader.getZoom(), { animate: false });
      leading = false;
    });
  }
}

// Show the whole of `bounds`, at any size of window, until the reader moves the map; then keep their view.
function keepView(maps, bounds, memory) {
  const [first] = maps;
  const key = memory && `darkfigure-view:${memory}:${bounds.toBBoxString()}`;
  let chosen = key && JSON.parse(sessionStorage.getItem(key));
  // The user of a folium map may have called its fit_bounds.
  const asMade = first.getZoom() === first.options.zoom && first.getCenter().equals(first.options.center);
  chosen ||= asMade ? null : { centre: first.getCenter(), zoom: first.getZoom() };
  let settling = false;
  const settle = () => {
    settling = true;
    for (const map of maps) {
      map.invalidateSize({ pan: false });
      if (chosen) map.setView(chosen.centre, chosen.zoom, { animate: false });
      else map.fitBounds(bounds, { animate: false, padding: [6, 6], maxZoom: 17 });
    }
    settling = false;
  };
  const choose = (view) => {
    chosen = view;
    if (key) sessionStorage.setItem(key, JSON.stringify(view));
  };
  settle();
  const container = first.getContainer();
  new ResizeObserver(() => first.getSize().equals([container.clientWidth, container.clientHeight]) || settle()).observe(container);
  first.on("moveend", () => settling || choose({ centre: first.getCenter(), zoom: first.getZoom() }));

  const whole = element("a", "", "⌂", first.zoomControl.getContainer());
  Object.assign(whole, { href: "#", title: "Show the whole map", role: "button" });
  L.DomEvent.disableClickPropagation(whole).on(whole, "click", (event) => (L.DomEvent.stop(event), choose(null), settle()));
}

function addSlider(root, frames, show) {
  const controls = element("div", "slider", "", root);
  const button = element("button", "", "Play", controls);
  const slider = element("input", "", "", controls);
  Object.assign(slider, { type: "range", min: 0, max: frames.length - 1, value: 0, ariaLabel: "Period shown" });
  const label = element("output", "", "", controls);
  const update = () => show((label.textContent = frames[slider.value]));
  let timer = null;
  const advance = () => ((slider.value = (Number(slider.value) + 1) % frames.length), update());
  const play = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, FRAME_MILLISECONDS) : null;
    button.textContent = playing ? "Pause" : "Play";
  };
  button.onclick = () => play(!timer);
  slider.oninput = () => (play(false), update());
  update();
}

function addTitle(map, title) {
  const panel = element("div", "panel", "");
  map.getContainer().replaceWith(panel);
  panel.append(element("div", "panel-title", title), map.getContainer());
}

function addLegend(root, view, basemap) {
  const legend = element("div", "legend", "", root);
  for (const { label, stops, ticks } of view.scales) {
    const scale = element("div", "scale", label, legend);
    const bar = element("div", "bar", "", scale);
    bar.style.setProperty("--ramp", `linear-gradient(to right, ${stops})`);
    for (const [position, text] of ticks) {
      const tick = element("span", "", text, bar);
      const shift = position < 0.02 ? 0 : position > 0.98 ? -100 : -50;
      Object.assign(tick.style, { left: `${position * 100}%`, transform: `translateX(${shift}%)` });
    }
  }
  for (const { name, kind, colour, fill, dashed } of view.keys) {
    const swatch = element("i", kind, "");
    element("div", "key", name, legend).prepend(swatch);
    swatch.style.setProperty("--colour", colour ?? basemap.colours.ink);
    swatch.style.setProperty("--fill", `${(fill ?? 1) * 100}%`);
    swatch.style.borderStyle = dashed ? "dashed" : "solid";
  }
}

// Gives the layer of the shapes' labels.
function dressShapes(shapes, layer, basemap, map, opener) {
  if (layer.inked) shapes.setStyle({ color: basemap.colours.ink });
  const popup = (number, bounds) => {
    const content = popupContent(layer.popups[number]);
    if (!layer.labels.some(({ shape }) => shape === number)) return content;
    const zoom = () => Math.max(closeZoom(map, basemap), Math.min(UNGROUPED_FROM_ZOOM, map.getBoundsZoom(bounds.pad(0.15))));
    element("button", "", "Zoom in", content).onclick = () => map.closePopup().setView(bounds.getCenter(), zoom());
    const opened = () => new CustomEvent("darkfigure-open", { detail: layer.popups[number][0] });
    if (opener) element("button", "", opener, content).onclick = () => parent.dispatchEvent(opened());
    return content;
  };
  shapes.eachLayer((shape) => shape.bindPopup(() => popup(shape.feature.id, shape.getBounds())));
  const labels = labelsLayer(layer, shapes, basemap, map, popup);
  if (map.hasLayer(shapes)) labels.addTo(map);
  shapes.on("add", () => labels.addTo(map)).on("remove", () => labels.remove());
  return labels;
}

// A page of many maps draws them one by one from the top, and can be read meanwhile.
let drawing = Promise.resolve();
function inTurn(draw) {
  drawing = drawing.then(draw).catch(reportError).then(() => new Promise((next) => setTimeout(next)));
}

// Each panel is a list of what folium made for it: its map, and then its layers.
async function drawView(root, panels, packed) {
  const maps = panels.map(([map]) => map);
  const [view, basemap] = await Promise.all([unpack(packed), pageBasemap]);
  for (const [name, colour] of Object.entries(basemap.colours)) root.style.setProperty(`--${name}`, colour);
  root.classList.add(basemap.theme, basemap.boundary.length ? "bounded" : "unbounded");
  if (window.frameElement) setInterval(() => currentTheme() === basemap.theme || location.reload(), 1000);

  const framed = [];
  const showFrame = (shown) => framed.forEach(({ map, made, frame }) => (frame === shown ? made.addTo(map) : made.remove()));
  if (view.frames.length) addSlider(root, view.frames, showFrame);
  view.panels.forEach(({ title }, index) => addTitle(maps[index], title));
  addLegend(root, view, basemap);
  if (view.caption) element("div", "caption", view.caption, root);
  keepView(maps, leafletBounds(view.bounds), view.memory);
  panTogether(maps);
  L.control.scale({ imperial: false }).addTo(maps[0]);

  panels.forEach(([map, ...layers], index) => {
    // The wheel scrolls the page until the reader clicks into the map.
    map.setMaxZoom(18).scrollWheelZoom.disable();
    map.on("focus click", () => map.scrollWheelZoom.enable()).on("mouseout", () => map.scrollWheelZoom.disable());
    // Taking the focus would scroll the page under the first click, which would then miss its dot.
    const container = map.getContainer();
    container.focus = () => HTMLElement.prototype.focus.call(container, { preventScroll: true });
    map.attributionControl.setPrefix(false);
    addBasemap(map, basemap, view);
    const arranged = [];
    view.panels[index].layers.forEach((layer, depth) => {
      const made = layers[depth];
      if (layer.popups) arranged.push(dressShapes(made, layer, basemap, map, view.opener));
      if (layer.kind === "points") arranged.push(pointsLayer(layer, basemap, map, depth).addTo(made));
      if (layer.frame !== null) framed.push({ map, made, frame: layer.frame });
    });
    keepArranged(map, arranged);
    if (!map.attributionControl.getContainer().textContent) map.attributionControl.remove();
  });
  showFrame(view.frames[0]);
  await Promise.allSettled([...root.querySelectorAll(".leaflet-surface-pane img")].map((picture) => picture.decode()));
  root.maps = maps;
  requestAnimationFrame(() => (root.dataset.drawn = Date.now()));
}
