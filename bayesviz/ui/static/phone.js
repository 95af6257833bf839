// A student's page: draws what `rooms/phones.py` describes, and sends each act until it is heard.
import { make, Pad } from "./pad.js";

const TOKEN = "bayesviz:room-token", AGAIN_MS = 3000, SKETCH_POINTS = 101;
const random = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36).padStart(7, "0")).join("");
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// The browser names itself, so that a lost reply can't give it two places.
function token() {
  try { return (localStorage[TOKEN] ??= random()); } catch { return (window.bayesvizToken ??= random()); }
}

const pad = new Pad(), page = make("div", "", { className: "bv-phone" });
page.innerHTML = `<header><b></b><span></span></header><h1></h1>
  <nav><button>Drag</button><button>Draw</button></nav>
  <form><h2></h2><div></div><input autocomplete="off" maxlength="40"><button>Send</button></form>
  <p class="bv-message"></p><div class="bv-numbers"></div>
  <section>${`<label><span></span><b></b><input type="range" min="0"></label>`.repeat(2)}</section>
  <p></p><footer><button>Start again</button><button></button></footer><p role="status"></p>`;
const [bar, heading, modes, form, warning, numbers, sliders, words, footer, status] = page.children;
const [label, options, typed, submit] = form.children, [wipe, send] = footer.children;
warning.before(pad.box);

// `entry` is what has been dragged or drawn, in both forms, whether or not it has been sent.
let now = null, post = null, offer = null, waiting = null, timer = null, entry = {};
// By kind, the last act that the room took. A room that is restored from a copy may lack it.
const taken = {};

function act(kind, value) {
  waiting = { id: random(), token: token(), act: kind, value, about: now.screen.about };
  const again = () => { clearTimeout(timer); post("act", waiting); timer = setTimeout(again, AGAIN_MS); };
  again();
  draw();
}

function change(changes) { Object.assign(entry, changes); now.problem = ""; draw(); }

function prior({ given }) {
  entry.type ??= given?.type ?? "dragged";
  entry.mean ??= given?.mean ?? offer.means.length >> 1;
  entry.strength ??= given?.strength ?? 4;
  entry.heights ??= given?.heights ?? Array(offer.knots).fill(0);
  const { type, mean, strength, heights } = entry;
  [...modes.children].forEach((button, i) => {
    button.setAttribute("aria-pressed", i === +(type === "drawn"));
    button.onclick = () => change({ type: i ? "drawn" : "dragged" });
  });
  if (type === "drawn") {
    pad.drawn(heights, (heights) => change({ heights }));
    words.textContent = "Draw it higher over the values that you find likelier. Where it lies on the floor, you rule those values out for good.";
    return { type, heights };
  }
  pad.dragged(offer, entry, change);
  [["mean", "Your best guess", offer.means], ["strength", "How sure you are", offer.strengths]].forEach(([key, name, texts], i) => {
    const [title, value, range] = sliders.children[i].children;
    [title.textContent, value.textContent] = [name, texts[entry[key]]];
    Object.assign(range, { max: texts.length - 1, value: entry[key], oninput: () => change({ [key]: +range.value }) });
    range.setAttribute("aria-valuetext", value.textContent);
  });
  words.textContent = "Drag sideways to your guess, and up if you are sure.";
  return { type, mean, strength };
}

function sketch({ given, label: open }) {
  const heights = (entry.heights ??= given ?? Array(SKETCH_POINTS).fill(0));
  pad.drawn(heights, open && ((heights) => change({ heights })));
  if (open) words.textContent = "Draw on the chart. Only the shape counts, and not the height.";
  return open && heights;
}

function asked(input) {
  label.textContent = input.label;
  const chosen = waiting?.act === input.act ? waiting.value : input.given;
  if (!same(options.listed, input.options)) options.replaceChildren(...input.options.map(([text]) => make("button", text, { type: "button" })));
  options.listed = input.options;
  input.options.forEach(([, value], i) => {
    options.children[i].setAttribute("aria-pressed", value === chosen);
    options.children[i].onclick = () => act(input.act, value);
  });
  typed.hidden = submit.hidden = input.options.length > 0;
  typed.placeholder = typed.ariaLabel = input.hint;
  form.onsubmit = (event) => { event.preventDefault(); act(input.act, typed.value); };
  return input.given === null ? "" : `✓ Sent${typed.hidden ? "" : `: ${input.given}`}. You can still change it.`;
}

function draw() {
  const { screen, problem } = now, { input } = screen, kind = input?.act === "prior" && offer?.about !== screen.about ? null : input?.act;
  [bar.firstChild.textContent, bar.lastChild.textContent] = [screen.name ?? "", `Room ${now.code}`];
  [heading.textContent, words.textContent, warning.textContent] = [screen.heading ?? "", screen.words ?? "", screen.warning ?? ""];
  numbers.replaceChildren(...(screen.numbers ?? []).map((pair) => { const one = make("div"); one.append(...pair.map((text) => make("span", text))); return one; }));
  page.dataset.kind = kind ?? "";
  const curve = kind === "prior" ? prior(input) : kind === "sketch" && sketch(input);
  pad.box.hidden = !screen.plot;
  modes.hidden = kind !== "prior";
  sliders.hidden = curve?.type !== "dragged";
  form.hidden = kind !== "answer" && kind !== "observation";
  footer.hidden = !curve;
  let said = form.hidden ? "" : asked(input);
  if (curve) {
    const sent = same(curve, input.given), blank = curve.type !== "dragged" && !entry.heights.some(Boolean);
    const text = sent ? "✓ Sent" : input.given ? "Send the change" : `Send my ${kind}`;
    Object.assign(send, { textContent: text, disabled: sent || blank, onclick: () => act(kind, curve) });
    Object.assign(wipe, { hidden: curve.type === "dragged", onclick: () => change({ heights: entry.heights.map(() => 0) }) });
    said = sent ? "You can change it until the lecturer goes on." : "";
  }
  const sending = waiting && waiting.act !== "hello";
  status.textContent = sending ? "Sending…" : problem || said;
  status.className = problem && !sending ? "bv-refused" : "";
}

export function phone({ parentElement: root, data, setTriggerValue }) {
  const before = now;
  now = JSON.parse(new TextDecoder().decode(data));
  post = setTriggerValue;
  if (page.parentNode !== root) root.replaceChildren(page);
  if (waiting?.id === now.done) {
    if (!now.problem) taken[waiting.act] = { ...waiting, code: now.code, restored: now.screen.restored };
    else delete taken[waiting.act];
    clearTimeout(timer);
    waiting = null;
  }
  // While a new connection learns who this is, the page stays as it was.
  if (!now.known && before?.code === now.code) now.screen = before.screen;
  const { about, plot, input } = now.screen;
  if (now.offer) offer = { ...now.offer, about, bytes: Uint8Array.from(atob(now.offer.points), (letter) => letter.charCodeAt(0)) };
  if (about && about !== entry.about) { entry = { about }; typed.value = ""; }
  if (plot) pad.show(plot);
  const unknown = !now.known || (input?.act === "prior" && offer?.about !== about);
  const last = taken[input?.act], lost = last?.code === now.code && last.about === about && last.restored !== now.screen.restored;
  if (unknown && !waiting) act("hello");
  else if (lost && !waiting) act(last.act, last.value);
  else draw();
  const own = now;
  return () => setTimeout(() => { if (now === own) { clearTimeout(timer); now = waiting = null; } }, 1000);
}
