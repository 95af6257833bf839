// The browser's side of the store in bayesviz/work/store.py: texts under keys. A key that ends in
// ":tab" goes to the tab's storage, which ends with the tab. Any other goes to the one that lasts.

// Frames in one course page share a tab's storage, so each takes a part of its own.
const TAB = `bayesviz:${Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window)}:`;
const [LASTING_TEXT, TAB_TEXT] = ["bayesviz:locker:", TAB + "locker:"];
// Names the latest "Forget everything". Each tab notes the last one that it has obeyed.
const FORGOTTEN = "bayesviz:forgotten", OBEYED = TAB + "forgotten";
// Where bayesviz 0.2 kept work and answers. The server converts them.
const OLD_WORK = TAB + "work", OLD_PARCEL = TAB + "parcel:", OLD_ANSWERS = "bayesviz:answers";
const known = (window.bayesvizStorage ??= { written: {}, refused: new Set() });

// A browser may refuse storage, or have no room left. The work then lasts as long as the session.
const tried = (use) => { try { return use() ?? true; } catch { return false; } };
const [lasting, tab] = [() => localStorage, () => sessionStorage].map((get) => tried(get) || {});
const keysFrom = (storage, prefix) => Object.keys(storage).filter((key) => key.startsWith(prefix));
const textsFrom = (storage, prefix) => Object.fromEntries(keysFrom(storage, prefix).map((key) => [key.slice(prefix.length), storage[key]]));
const removeFrom = (storage, prefix) => keysFrom(storage, prefix).forEach((key) => delete storage[key]);

// Empties this tab if everything was forgotten in another, even while this one was on another site.
function obey() {
  const latest = lasting[FORGOTTEN] ?? "", obeyed = known.obeyed ?? tab[OBEYED] ?? latest;
  const isBehind = latest !== "" && latest !== obeyed;
  if (isBehind) removeFrom(tab, TAB);
  known.obeyed = latest;
  tried(() => (tab[OBEYED] = latest));
  return isBehind;
}

// A page that is already on screen has a session too, which a reload leaves behind.
function obeyOnScreen() {
  if (obey()) {
    known.leaving = true;
    location.reload();
  }
  return known.leaving;
}

function forget(name) {
  known.forgotten = known.obeyed = name;
  [lasting, tab].forEach((storage) => removeFrom(storage, "bayesviz:"));
  tried(() => (lasting[FORGOTTEN] = tab[OBEYED] = name));
}

// What the browser holds for a new session. With nothing, the session needn't wait or run again.
function held(session) {
  if (known.emptyFor === session) return null;
  const texts = { ...textsFrom(lasting, LASTING_TEXT), ...textsFrom(tab, TAB_TEXT) };
  const old = { old_work: tab[OLD_WORK], old_answers: lasting[OLD_ANSWERS] };
  if (Object.keys(texts).length || old.old_work || old.old_answers) return { texts, ...old, old_parcels: textsFrom(tab, OLD_PARCEL) };
  known.emptyFor = session;
  return null;
}

function write({ session, recalled, forgotten, after, writes, until, refused }, send) {
  if (forgotten && forgotten !== known.forgotten) forget(forgotten);
  if (!recalled && held(session)) return;
  // A run that is overtaken by the next never arrives, and neither do its writes.
  const done = known.written[session] ?? 0;
  if (after > done) return send("behind", done);
  if (recalled) [OLD_WORK, OLD_PARCEL].forEach((prefix) => removeFrom(tab, prefix));
  // Each write is made once, so that what another tab has written since stands.
  for (const [, key, text] of writes.filter(([number]) => number > done)) {
    const [storage, name] = key.endsWith(":tab") ? [tab, TAB_TEXT + key] : [lasting, LASTING_TEXT + key];
    const isKept = tried(() => (text ? storage.setItem(name, text) : storage.removeItem(name)));
    known.refused[isKept || !text ? "delete" : "add"](key);
  }
  known.written[session] = Math.max(done, until);
  if (recalled && !known.refused.size) delete lasting[OLD_ANSWERS];
  if (refused !== known.refused.size > 0) send("refused", !refused);
}

function watch(send) {
  // One act is one step of the history, though it may change the path and the query apart.
  if (!known.push) {
    known.push = history.pushState.bind(history);
    history.pushState = (...entry) => {
      known.acted ? known.push(...entry) : history.replaceState(...entry);
      Object.assign(known, { path: location.pathname, acted: false });
    };
    for (const act of ["pointerdown", "keydown", "change", "drop"]) addEventListener(act, () => (known.acted = true), true);
  }
  known.path = location.pathname;
  const listening = new AbortController(), options = { signal: listening.signal };
  addEventListener("popstate", () => {
    if (known.path === location.pathname) send("went", location.search);
    Object.assign(known, { path: location.pathname, acted: false });
  }, options);
  addEventListener("pageshow", obeyOnScreen, options);
  addEventListener("storage", ({ key, newValue, storageArea }) => {
    if (obeyOnScreen() || storageArea !== lasting || !key?.startsWith(LASTING_TEXT)) return;
    // Another tab's writes come in bursts, and each message costs the server a run.
    known.news = { ...known.news, [key.slice(LASTING_TEXT.length)]: newValue ?? "" };
    clearTimeout(known.timer);
    known.timer = setTimeout(() => { send("news", known.news); known.news = {}; }, 50);
  }, options);
  // A server that has taken over knows nothing of the page until it has run it.
  const app = document.querySelector(".stApp");
  const watcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && send("back", true));
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => { listening.abort(); watcher.disconnect(); };
}

export default ({ parentElement: root, data: text, setTriggerValue: send }) => {
  const data = JSON.parse(text);
  if (known.obeyed === undefined) obey();
  if (obeyOnScreen()) return;
  if ("writes" in data) return write(data, send);
  root.stop?.();
  const kept = !data.recalled && held(data.session);
  if (kept || (!data.recalled && data.awaited)) send("recall", { ...kept, query: location.search });
  return (root.stop = watch(send));
};
