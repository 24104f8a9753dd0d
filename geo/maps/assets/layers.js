// Surfaces and shapes as Leaflet layers, and the legend.

async function surfaceLayer(layer, ground) {
  const picture = new Image();
  picture.src = `data:image/png;base64,${layer.picture}`;
  await new Promise((loaded) => (picture.onload = loaded));
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(picture, 0, 0);
  const colours = new Uint8ClampedArray(256 * 4);
  for (let level = 0; level <= layer.levels; level++) {
    colours.set(rampColour(ground.ramps[layer.ramp], level / layer.levels), (level + 1) * 4);
  }
  const image = context.getImageData(0, 0, canvas.width, canvas.height);
  const [pixels, palette] = [new Uint32Array(image.data.buffer), new Uint32Array(colours.buffer)];
  for (let i = 0; i < pixels.length; i++) pixels[i] = palette[image.data[i * 4]];
  context.putImageData(image, 0, 0);
  // svgOverlay is Leaflet's overlay for an element that exists already, whatever its tag.
  return L.svgOverlay(canvas, leafletBounds(layer.bounds), { pane: "surface" });
}

function shapeStyle(layer, ground, index) {
  if (!layer.ramp) {
    const color = layer.colour ?? ground.colours.ink;
    return { color, weight: layer.fill > 0.4 ? 0.7 : 1.6, fillOpacity: layer.fill, dashArray: layer.dashed ? "5 4" : null };
  }
  const position = layer.positions[index];
  const [red, green, blue, alpha] = position === null ? [0, 0, 0, 0] : rampColour(ground.ramps[layer.ramp], position);
  const edge = { color: ground.colours.ink, opacity: 0.5, weight: 0.7 };
  return { ...edge, fillColor: `rgb(${red} ${green} ${blue})`, fillOpacity: alpha / 255 };
}

function shapesLayer(layer, ground) {
  const shapes = layer.geometries.map((geometry, index) => {
    const text = layer.popups[index];
    const shape = L.geoJSON(geometry, { style: shapeStyle(layer, ground, index), interactive: Boolean(text[0]) });
    return shape.bindPopup(() => popupContent(text));
  });
  return L.layerGroup(shapes);
}

function addLegend(root, view, ground) {
  const legend = element("div", "legend", "", root);
  for (const { label, ramp, ticks } of view.scales) {
    const scale = element("div", "scale", label, legend);
    const bar = element("div", "bar", "", scale);
    bar.style.background = `linear-gradient(to right, ${ground.ramps[ramp]}), ${ground.colours.land}`;
    for (const [position, text] of ticks) {
      const tick = element("span", "", text, bar);
      const shift = position < 0.02 ? 0 : position > 0.98 ? -100 : -50;
      Object.assign(tick.style, { left: `${position * 100}%`, transform: `translateX(${shift}%)` });
    }
  }
  for (const { name, kind, colour, fill, dashed } of view.keys) {
    const swatch = element("i", kind, "");
    element("div", "key", name, legend).prepend(swatch);
    swatch.style.setProperty("--colour", colour ?? ground.colours.ink);
    swatch.style.setProperty("--fill", `${(fill ?? 1) * 100}%`);
    swatch.style.borderStyle = dashed ? "dashed" : "solid";
  }
}
