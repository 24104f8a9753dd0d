// A whole map: panels that pan together, the remembered view, and the slider.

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

// A page of many maps draws them one by one from the top, and can be read meanwhile.
let drawing = Promise.resolve();
function queueView(...view) {
  drawing = drawing.then(() => drawView(...view)).catch(reportError).then(() => new Promise((next) => setTimeout(next)));
}

async function drawView(root, makeMaps, packed, options) {
  const maps = makeMaps();
  const [view, ground] = await Promise.all([unpack(packed), basemap]);
  for (const [name, colour] of Object.entries(ground.colours)) root.style.setProperty(`--${name}`, colour);
  root.classList.add(ground.theme, ground.boundary.length ? "bounded" : "unbounded");
  if (window.frameElement) setInterval(() => currentTheme() === ground.theme || location.reload(), 1000);

  const framed = [];
  const showFrame = (shown) => framed.forEach(({ map, drawn, frame }) => (frame === shown ? drawn.addTo(map) : drawn.remove()));
  if (view.frames.length) addSlider(root, view.frames, showFrame);
  view.panels.forEach(({ title }, index) => addTitle(maps[index], title));
  addLegend(root, view, ground);
  keepView(maps, leafletBounds(view.bounds ?? ground.bounds), options.memory);
  panTogether(maps);
  L.control.scale({ imperial: false }).addTo(maps[0]);

  const makers = { surface: surfaceLayer, shapes: shapesLayer, points: pointsLayer };
  const drawPanel = async ({ layers }, index) => {
    const map = maps[index];
    // The wheel scrolls the page until the reader clicks into the map.
    map.setMaxZoom(18).scrollWheelZoom.disable();
    map.on("focus click", () => map.scrollWheelZoom.enable()).on("mouseout", () => map.scrollWheelZoom.disable());
    addGround(map, ground, options);
    const made = await Promise.all(layers.map((layer, depth) => makers[layer.kind](layer, ground, map, depth)));
    layers.forEach(({ frame }, i) => (frame === null ? made[i].addTo(map) : framed.push({ map, drawn: made[i], frame })));
  };
  await Promise.all(view.panels.map(drawPanel));
  showFrame(view.frames[0]);
  root.maps = maps;
  requestAnimationFrame(() => (root.dataset.drawn = Date.now()));
}
