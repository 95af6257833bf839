// Sends a control's value to the server, one at a time. While an answer is awaited only the newest
// value is kept, so a slow connection lowers the frame rate and queues nothing.
const PATIENCE_MS = 4000;

function relay(root) {
  let awaited = null, sent = null, newest = null, timer = null;
  const flush = () => {
    if (awaited || !newest) return;
    awaited = Math.random().toString(36).slice(2);
    const detail = { ...newest, token: awaited, key: self.key };
    const carried = detail.held && !self.inFold && !window.dispatchEvent(new CustomEvent("bayesvizheld", { detail, cancelable: true }));
    if (!carried) self.post("event", detail);
    [sent, newest] = [newest, null];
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
    // A server that has just taken over from another misses the value that woke it.
    resend() { if (awaited) newest ??= sent; self.answered(awaited); },
    close() { clearTimeout(timer); window.removeEventListener("bayesvizanswered", hear); root.relay = null; },
  };
  window.addEventListener("bayesvizanswered", hear);
  return self;
}

// Builds a control once with `build`, which returns how to show data in it. The server's value is
// shown only when the control is at rest, so it never snaps back under the hand.
function control(build) {
  return ({ parentElement: root, data, setStateValue }) => {
    if (!root.relay) {
      root.relay = relay(root);
      root.show = build(root, root.relay.send);
    }
    const { key, inFold, visit } = data, takenOver = visit !== root.relay.visit;
    Object.assign(root.relay, { post: setStateValue, key, inFold, visit });
    if (takenOver) root.relay.resend();
    root.relay.answered(data.token);
    root.show(data, root.relay.idle());
    return root.relay.close;
  };
}
