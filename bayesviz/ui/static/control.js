// Builds each of an element's controls once with `build`, which returns how to show data in it.
import { abandon, newToken } from "./drag.js";

const PATIENCE_MS = 4000;

export const controls = (build) => ({ parentElement: root, data, setStateValue }) => {
  const all = JSON.parse(data), keys = all.map(({ key }) => key).join();
  const close = () => {
    for (const { box } of root.built ?? []) { abandon(box); box.remove(); }
    root.built = root.keys = null;
  };
  if (root.keys !== keys) close();
  root.keys = keys;
  root.classList.add("bv-controls");
  root.built ??= all.map(() => {
    const own = { box: root.appendChild(document.createElement("div")) };
    own.show = build(own.box, (event) => {
      Object.assign(own, { awaited: newToken(), until: Date.now() + PATIENCE_MS });
      own.post({ ...event, token: own.awaited });
      return own.awaited;
    });
    return own;
  });
  all.forEach((control, place) => {
    const own = root.built[place];
    own.post = (event) => setStateValue(control.name, event);
    // The server's value is shown only once it has heard the last one, so a thumb never snaps back.
    own.show(control, !own.awaited || own.awaited === control.token || Date.now() > own.until);
  });
  // Streamlit also cleans up after a call that the next has overtaken, though the element stays.
  root.latest = all;
  return () => root.latest === all && close();
};
