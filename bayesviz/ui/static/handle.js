// A knob on a curve. Dragged sideways or up and down, it is one of two sliders.
import * as drag from "./drag.js";
import { moveTo } from "./pointing.js";

const DECIDED_PX = 4, PIXELS_A_STOP = 4;

export function handle(box, part) {
  const knob = box.appendChild(document.createElement("div"));
  knob.className = "bv-handle";
  knob.title = "Drag sideways to move the prior, and up or down to make it firmer or vaguer";
  let view = null, held = null;

  knob.onpointerenter = () => drag.approach(part.rest.grips[0], part.rest.grips[0].position, knob);
  knob.onpointerleave = () => drag.leave(knob);
  knob.onpointerdown = (event) => {
    knob.setPointerCapture(event.pointerId);
    held = { x: event.clientX, y: event.clientY, scale: view.scale("x").copy(), grips: part.rest.grips };
  };
  knob.onpointermove = (event) => {
    if (!held) return;
    const across = event.clientX - held.x, up = held.y - event.clientY, [sideways, upward] = held.grips;
    if (!held.grip && Math.hypot(across, up) >= DECIDED_PX) {
      held.grip = Math.abs(across) >= Math.abs(up) ? sideways : upward;
      drag.grab(held.grip, held.grip.position, knob);
    }
    if (!held.grip) return;
    const { stops, position, value } = held.grip, gap = (stop) => Math.abs(held.scale(stops[stop]) - held.scale(value) - across);
    held.at = held.grip === sideways
      ? stops.reduce((best, _, stop) => (gap(stop) < gap(best) ? stop : best), 0)
      : Math.min(Math.max(position + Math.round(up / PIXELS_A_STOP), 0), stops.length - 1);
    drag.move(held.at);
  };
  knob.onpointerup = knob.onpointercancel = () => {
    if (held?.grip) drag.release(part.act(held.grip.key, held.grip.stops[held.at]));
    held = null;
  };

  return (shown, place) => {
    view = shown;
    knob.hidden = !held && !(place && part.rest.grips.length);
    if (place) moveTo(knob, view, view.scale("x")(place[0]), Math.max(view.scale("y")(place[1]), 0));
  };
}
