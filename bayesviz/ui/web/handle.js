// A knob on a curve. Dragged sideways or up and down, it is one of two sliders.
import * as hand from "./hand.js";
import { moveTo } from "./pointing.js";

const DECIDED_PX = 4, PIXELS_A_STOP = 4;

export function handle(box, part) {
  const knob = box.appendChild(document.createElement("div"));
  knob.className = "bv-handle";
  knob.title = "Drag sideways to move the prior, and up or down to make it firmer or vaguer";
  let view = null, drag = null;

  knob.onpointerenter = () => hand.approach(part.rest.grips[0], part.rest.grips[0].position, knob);
  knob.onpointerleave = () => hand.leave(knob);
  knob.onpointerdown = (event) => {
    knob.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, y: event.clientY, scale: view.scale("x").copy(), grips: part.rest.grips };
  };
  knob.onpointermove = (event) => {
    if (!drag) return;
    const across = event.clientX - drag.x, up = drag.y - event.clientY, [sideways, upward] = drag.grips;
    if (!drag.grip && Math.hypot(across, up) >= DECIDED_PX) {
      drag.grip = Math.abs(across) >= Math.abs(up) ? sideways : upward;
      hand.grab(drag.grip, drag.grip.position, knob);
    }
    if (!drag.grip) return;
    const { stops, position, value } = drag.grip, gap = (stop) => Math.abs(drag.scale(stops[stop]) - drag.scale(value) - across);
    drag.at = drag.grip === sideways
      ? stops.reduce((best, _, stop) => (gap(stop) < gap(best) ? stop : best), 0)
      : Math.min(Math.max(position + Math.round(up / PIXELS_A_STOP), 0), stops.length - 1);
    hand.move(drag.at);
  };
  knob.onpointerup = knob.onpointercancel = () => {
    if (drag?.grip) hand.release(part.act(drag.grip.key, drag.grip.stops[drag.at]));
    drag = null;
  };

  return (shown, place) => {
    view = shown;
    knob.hidden = !drag && !(place && part.rest.grips.length);
    if (place) moveTo(knob, view, view.scale("x")(place[0]), Math.max(view.scale("y")(place[1]), 0));
  };
}
