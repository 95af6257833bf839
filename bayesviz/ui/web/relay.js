// Sends a control's value to the server, one at a time. While an answer is awaited only the newest
// value is kept, so a slow connection lowers the frame rate and queues nothing.
const PATIENCE_MS = 4000;

function relay(key) {
  let awaited = null, newest = null, timer = null;
  const flush = () => {
    if (awaited || !newest) return;
    awaited = Math.random().toString(36).slice(2);
    const detail = { ...newest, token: awaited, key };
    const carried = detail.held && !self.inFold && !window.dispatchEvent(new CustomEvent("bayesvizheld", { detail, cancelable: true }));
    if (!carried) self.post(detail);
    newest = null;
    timer = setTimeout(() => self.answered(awaited), PATIENCE_MS);
  };
  const hear = (event) => self.answered(event.detail);
  const self = {
    idle: () => !awaited && !newest,
    send(event) { newest = event; flush(); },
    answered(token) {
      if (!awaited || token !== awaited) return;
      clearTimeout(timer);
      awaited = null;
      flush();
    },
    close() { clearTimeout(timer); window.removeEventListener("bayesvizanswered", hear); },
  };
  window.addEventListener("bayesvizanswered", hear);
  return self;
}

// Builds each control once with `build`, which returns how to show data in it. The server's value is
// shown only when the control is at rest, so it never snaps back under the hand.
function control(build) {
  return ({ parentElement: root, data, setStateValue }) => {
    const { controls, inFold } = JSON.parse(data), keys = controls.map(({ key }) => key).join();
    const close = () => {
      for (const { box, link } of root.built ?? []) { link.close(); box.remove(); }
      root.built = root.keys = null;
    };
    if (root.keys !== keys) close();
    root.keys = keys;
    root.classList.add("bv-controls");
    root.built ??= controls.map(({ key }) => {
      const box = root.appendChild(document.createElement("div")), link = relay(key);
      return { box, link, show: build(box, link.send) };
    });
    controls.forEach((own, place) => {
      const { link, show } = root.built[place];
      Object.assign(link, { post: (event) => setStateValue(own.name, event), inFold });
      link.answered(own.token);
      show(own, link.idle());
    });
    return close;
  };
}
