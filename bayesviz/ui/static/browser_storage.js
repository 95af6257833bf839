// Keeps the visitor's work in their browser. The tab's storage has the scenario and its data, and
// ends with the tab. Only answers and the locker's lasting texts go to the storage that lasts.

// Frames in one course page share a tab's storage, so each takes a part of its own.
const PREFIX = `bayesviz:${Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window)}:`;
const [WORK, OWNER, PARCEL] = ["work", "owner", "parcel:"].map((name) => PREFIX + name);
const ANSWERS = "bayesviz:answers", FORGOTTEN = "bayesviz:forgotten", MOST_ANSWERS = 400;
const LOCKER = "bayesviz:locker:", TAB_LOCKER = PREFIX + "locker:";
const known = (window.bayesvizKeeper ??= { noRoom: new Set(), stamps: {}, refused: new Set() });

// A browser may refuse storage, or have no room left. The work then lasts as long as the session.
const tried = (use) => { try { return use() ?? true; } catch { return false; } };
const keysFrom = (prefix, lasting) => tried(() => Object.keys(lasting ? localStorage : sessionStorage).filter((key) => key.startsWith(prefix))) || [];
const answers = () => tried(() => JSON.parse(localStorage[ANSWERS] ?? "{}")) || {};
const othersWork = (session) => keysFrom(WORK).length > 0 && sessionStorage[OWNER] !== session;

function forget() {
  keysFrom("bayesviz:").forEach((key) => sessionStorage.removeItem(key));
  keysFrom("bayesviz:", true).forEach((key) => key === FORGOTTEN || localStorage.removeItem(key));
}

const locker = () => Object.fromEntries([
  ...keysFrom(LOCKER, true).map((key) => [key.slice(LOCKER.length), localStorage[key]]),
  ...keysFrom(TAB_LOCKER).map((key) => [key.slice(TAB_LOCKER.length), sessionStorage[key]]),
]);

// Each text is written once, so that what another tab has written since stands.
function lock(entries) {
  for (const [key, stamp, text] of entries) {
    if (text === null || known.stamps[key] === stamp) continue;
    known.stamps[key] = stamp;
    const written = tried(() => {
      const [storage, name] = key.endsWith(":tab") ? [sessionStorage, TAB_LOCKER + key] : [localStorage, LOCKER + key];
      text ? storage.setItem(name, text) : storage.removeItem(name);
    });
    known.refused[written ? "delete" : "add"](key);
  }
  return entries.filter(([key, stamp]) => known.stamps[key] !== stamp).map(([, stamp]) => stamp);
}

function recall({ session, awaited }, send) {
  const kept = { answers: answers(), locker: locker(), work: "", parcels: {}, query: location.search };
  if (othersWork(session)) {
    kept.work = sessionStorage[WORK];
    for (const key of keysFrom(PARCEL)) kept.parcels[key.slice(PARCEL.length)] = sessionStorage[key];
  }
  if (kept.work || awaited || Object.keys({ ...kept.answers, ...kept.locker }).length) send("recall", kept);
  else known.settled = session;
}

function keep(data, send) {
  if (!data.recalled && othersWork(data.session)) return;
  if (data.forgotten && data.forgotten !== known.forgotten) {
    known.forgotten = data.forgotten;
    forget();
    if (data.tellOthers) tried(() => localStorage.setItem(FORGOTTEN, data.forgotten));
  }
  const unlocked = lock(data.locker);
  if (unlocked.length) send("missing", unlocked);
  else if (data.refused !== known.refused.size > 0) send("refused", !data.refused);
  const wanted = new Set(data.keys.map((key) => PARCEL + key));
  keysFrom(PARCEL).forEach((key) => wanted.has(key) || sessionStorage.removeItem(key));
  if (!tried(() => Object.assign(sessionStorage, { [WORK]: data.work, [OWNER]: data.session }))) return;
  for (const [key, text] of Object.entries(data.parcels))
    tried(() => sessionStorage.setItem(PARCEL + key, text)) || known.noRoom.add(key);
  // A run that is overtaken by the next never arrives, and neither do its parcels.
  const missing = data.keys.filter((key) => !(PARCEL + key in sessionStorage) && !known.noRoom.has(key));
  if (missing.length) send("missing", [...missing, ...unlocked]);
  if (Object.keys(data.answers).length) {
    const all = Object.entries(answers()).filter(([key]) => !(key in data.answers)).concat(Object.entries(data.answers));
    tried(() => localStorage.setItem(ANSWERS, JSON.stringify(Object.fromEntries(all.slice(-MOST_ANSWERS)))));
  }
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
  addEventListener("storage", ({ key }) => key === FORGOTTEN && (forget(), send("forget", true)), options);
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(LOCKER) && newValue && send("locker", { [key.slice(LOCKER.length)]: newValue }), options);
  // A server that has taken over knows nothing of the page until it has run it.
  const app = document.querySelector(".stApp");
  const watcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && send("back", true));
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => { listening.abort(); watcher.disconnect(); };
}

export default ({ parentElement: root, data: text, setTriggerValue: send }) => {
  const data = JSON.parse(text);
  if ("work" in data) return keep(data, send);
  root.stop?.();
  if (!data.recalled && (data.awaited || known.settled !== data.session)) recall(data, send);
  return (root.stop = watch(send));
};
