// Paints a picture's "crowd" table behind its chart: hundreds of curves, too many to move as SVG.
import { entries } from "./packets.js";

export function crowd(box) {
  let canvas = null;
  return (view, table, frame, packet) => {
    if (!table) return canvas?.remove();
    canvas ??= Object.assign(document.createElement("canvas"), { className: "bv-crowd" });
    if (!canvas.parentNode) box.prepend(canvas);
    const [left, top] = view.origin(), padding = view.padding(), [width, height] = [view.width(), view.height()];
    const place = `left: ${left + padding.left}px; top: ${top + padding.top}px; width: ${width}px; height: ${height}px`;
    if (place !== canvas.place) Object.assign(canvas, { place, style: place, width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d"), across = view.scale("x"), up = view.scale("y");
    const unseen = up.invert(height - 0.5);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    for (const { columns: { value, density, points, color, opacity, width } } of table) {
      const x = entries(value, frame, packet), y = entries(density, frame, packet);
      Object.assign(pen, { strokeStyle: color, globalAlpha: opacity, lineWidth: width, lineJoin: "bevel" });
      // Each is stroked alone, so that curves which coincide look darker.
      for (let start = 0; start < x.length; start += points) {
        if (Number.isNaN(x[start])) continue;
        pen.beginPath();
        for (let i = start; i < start + points; i++) {
          // The long stretches that lie on the axis can't be seen.
          const onAxis = i > start && y[i] < unseen && y[i - 1] < unseen;
          pen[onAxis ? "moveTo" : "lineTo"](across(x[i]), up(y[i]));
        }
        pen.stroke();
      }
    }
  };
}
