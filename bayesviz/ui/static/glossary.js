// Explains each term of `glossary.json` where it first appears, on pointing, tapping or tabbing.
// A term is a highlighted range, so the page's text nodes are never split or replaced.

// A term is explained afresh in each of these: the page, the sidebar, a fold, a handout's step.
const REGION = "section, details, [role=dialog], body";
// Charts, formulas, code, links and the visitor's own story are left alone.
const SKIPPED = "svg, script, style, noscript, textarea, select, code, a, .katex, .stDataFrame, [role=tooltip], [role=listbox], .bv-tip, .bv-announcement, .bv-glossary, .st-key-masthead, .st-key-course-map, .st-key-story-text";
const CONTROL = "button, summary, label, .bv-slider";
const SETTLED_MS = 300, LINGER_MS = 250, MARGIN_PX = 8;

const entries = new Map();
const tip = Object.assign(document.createElement("div"), { id: "bv-gloss", hidden: true });
let pattern = null, marks = [], shown = null, lingering = null, settling = null, tabbed = false;
// The mouse's last move, until something else is done. A term may appear beneath it.
let resting = null;

const isAcronym = (spelling) => spelling === spelling.toUpperCase();

function entryFor(spelling) {
  return entries.get(spelling) ?? entries.get(spelling.toLowerCase());
}

function* textNodes() {
  const filter = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
    return node.matches(SKIPPED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, filter);
  while (walker.nextNode()) yield walker.currentNode;
}

// The element whose focus explains a term: the control that it labels, or else its own.
function holderOf(element) {
  if (element.closest("[data-testid=stWidgetLabel]")) return element.closest(".stElementContainer");
  return element.closest(CONTROL) ?? element.closest("p, li") ?? element;
}

function firstAppearances() {
  const found = [], explained = new Map();
  for (const node of textNodes()) {
    for (const { 0: whole, 1: before, 2: spelling, index } of node.data.matchAll(pattern)) {
      const entry = entryFor(spelling), element = node.parentElement, region = element.closest(REGION);
      if (!explained.has(region)) explained.set(region, new Set());
      if (!entry || explained.get(region).has(entry)) continue;
      // Text that is hidden, or only there for a screen reader, has next to no width.
      if (element.getBoundingClientRect().width < 2) continue;
      explained.get(region).add(entry);
      const range = new Range();
      range.setStart(node, index + before.length);
      range.setEnd(node, index + whole.length);
      found.push({ entry, range, holder: holderOf(element) });
    }
  }
  return found;
}

// The first change stops the watching until the page is read again, so a drag costs one call.
const watcher = new MutationObserver(readSoon);

function readSoon() {
  watcher.disconnect();
  clearTimeout(settling);
  const isDragging = () => document.querySelector(".bv-held, .bv-player input:active");
  // The browser would check every highlight again in each frame.
  if (isDragging()) CSS.highlights?.delete("bv-term");
  settling = setTimeout(() => (isDragging() ? readSoon() : read()), SETTLED_MS);
}

function read() {
  marks = firstAppearances();
  // A browser without highlights shows no underline, but still explains.
  CSS.highlights?.set("bv-term", new Highlight(...marks.map(({ range }) => range)));
  const holders = new Set(marks.map(({ holder }) => holder));
  for (const old of document.querySelectorAll("[data-term]")) {
    if (!holders.has(old)) { old.removeAttribute("tabindex"); delete old.dataset.term; }
  }
  for (const holder of holders) {
    if (holder.matches(`${CONTROL}, .stElementContainer, [tabindex]`)) continue;
    holder.tabIndex = 0;
    holder.dataset.term = "";
  }
  if (shown && !shown.holder.isConnected) hide();
  if (resting && !shown) point(resting);
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["hidden"] });
}

function paragraph({ term, meaning, other_names }) {
  const line = document.createElement("p");
  const add = (tag, textContent) => line.append(Object.assign(document.createElement(tag), { textContent }), " ");
  add("b", term);
  add("span", meaning);
  if (other_names) add("small", `Also called: ${other_names.join("; ")}.`);
  return line;
}

function show(those, near) {
  hide();
  [shown] = those;
  tip.replaceChildren(...those.map(({ entry }) => paragraph(entry)));
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const fitsBelow = near.bottom + height + MARGIN_PX < innerHeight;
  tip.style.left = `${Math.max(Math.min(near.left, innerWidth - width - MARGIN_PX), MARGIN_PX)}px`;
  tip.style.top = `${fitsBelow ? near.bottom + 2 : Math.max(near.top - height - 2, 0)}px`;
}

function hide() {
  clearTimeout(lingering);
  if (!shown) return;
  shown = null;
  tip.hidden = true;
  document.querySelector("[aria-describedby=bv-gloss]")?.removeAttribute("aria-describedby");
}

// The term under the pointer, and the box round it on that line.
function under({ target, clientX: x, clientY: y }, slack) {
  for (const mark of marks) {
    if (!mark.holder.contains(target)) continue;
    for (const box of mark.range.getClientRects()) {
      if (x >= box.left - slack && x <= box.right + slack && y >= box.top - slack && y <= box.bottom + slack) return [mark, box];
    }
  }
  return [];
}

function point(event) {
  if (event.buttons || event.pointerType !== "mouse") return;
  resting = event;
  const [mark, box] = under(event, 0);
  if (mark && mark.entry === shown?.entry) return;
  hide();
  if (mark) lingering = setTimeout(() => show([mark], box), LINGER_MS);
}

function tap(event) {
  const [mark, box] = under(event, event.pointerType === "mouse" ? 0 : 4);
  // A mouse has already had its explanation, and is now using the control.
  const isUsing = event.pointerType === "mouse" && event.target.closest(CONTROL);
  if (mark && !isUsing && !event.target.matches("input")) show([mark], box);
}

function focus({ target }) {
  const labels = (holder) => !("term" in holder.dataset) && holder.contains(target);
  const those = marks.filter(({ holder }) => holder === target || labels(holder));
  if (!tabbed || !those.length) return;
  // The browser first scrolls the element into view.
  lingering = setTimeout(() => {
    show(those, those[0].holder.getBoundingClientRect());
    if (!target.hasAttribute("aria-describedby")) target.setAttribute("aria-describedby", tip.id);
  }, 100);
}

export function explainTerms(glossary) {
  for (const entry of glossary) {
    for (const spelling of [entry.term, ...(entry.spellings ?? [])]) {
      entries.set(isAcronym(spelling) ? spelling : spelling.toLowerCase(), entry);
    }
  }
  // The longest spelling wins, so that "marginal likelihood" is never taken for "likelihood".
  const spellings = [...entries.keys()].sort((a, b) => b.length - a.length).map((one) => one.replace(/[.()]/g, "\\$&"));
  pattern = new RegExp(`(^|[^\\p{L}\\d_])(${spellings.join("|")})s?(?![\\p{L}\\d_])`, "giu");
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);
  const listeners = {
    pointermove: point,
    pointerdown() { tabbed = false; resting = null; hide(); },
    pointerup: tap,
    keydown({ key }) { tabbed = key === "Tab"; resting = null; hide(); },
    focusin: focus,
    scroll() { if (shown) hide(); },
    resize: readSoon,
  };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, { capture: true, passive: true });
  read();
}
