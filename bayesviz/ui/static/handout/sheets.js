// Brings a handout's sheets to life. A sheet has states: as it opens, each reveal, and its ending.
import "../old_browser.js";
import "../touch.js";
import { unpacked } from "./unpack.js";
import { newToken, parts } from "./drag.js";
import { designs } from "../chart.js";
import { explainTerms } from "../glossary.js";
import { overlay } from "../overlay.js";
import { Part } from "../part.js";
import { sketch } from "../sketch.js";
import { slider } from "../slider.js";
import { packets } from "../packets.js";

const made = (tag, className, more = {}) => Object.assign(document.createElement(tag), { className, ...more });
const button = (textContent, onclick) => made("button", "", { type: "button", textContent, onclick });

function mount(control, parentElement, data, setStateValue = () => {}) {
  control({ parentElement, data: JSON.stringify([{ ...data, token: newToken() }]), setStateValue });
}

class Sheet {
  parts = new Map();
  grip = made("div", "grip");
  shown = made("div", "shown");

  constructor(section, [plan, ...all]) {
    const starts = {};
    for (const packet of all) {
      Object.assign(designs, packet.designs);
      if (packet.repeats) packet.start = starts[packet.part]; else starts[packet.part] = packet.start;
    }
    Object.assign(this, { section, plan, all, last: plan.states.length - 1, form: section.querySelector("form") });
    section.querySelector(".view").append(this.grip, this.shown);
    if (plan.slider) this.addSlider();
    if (plan.pad) this.addPad();
    if (this.last) this.addPrompts();
    this.show(0);
  }

  part(key) {
    if (!this.parts.has(key)) {
      const part = Object.assign(new Part(), { act() {} });
      this.parts.set(key, part);
      parts.add(part);
    }
    return this.parts.get(key);
  }

  show(state, verdict = "") {
    const { section, plan, form } = this, told = state === this.last;
    this.state = state;
    this.answerSeen ||= told;
    this.reset();
    this.shown.replaceChildren(...plan.states[state].map(({ part, html }) => (part ? this.part(part).box : made("div", "", { innerHTML: html }))));
    for (const packet of this.all) if (packet.state === state) this.part(packet.part).receive(packet);
    section.classList.toggle("ended", told);
    section.querySelector(".told > div")?.toggleAttribute("hidden", !told);
    if (form) {
      form.firstElementChild.disabled = told;
      section.querySelector(".answer b").textContent = verdict;
    }
    if (this.next) Object.assign(this.next, { hidden: Boolean(form) && !told, textContent: told ? (form ? "Try again" : "Start again") : plan.prompts[state] });
    if (this.pad) this.pad.inert = told;
  }

  addPrompts() {
    const { form } = this;
    this.next = button("", () => {
      this.show((this.state + 1) % (this.last + 1));
      if (form) form.querySelector("input, button").focus({ preventScroll: true });
    });
    this.section.querySelector(".words").appendChild(made("p", "actions")).append(this.next);
    if (!form) return;
    const tell = (verdict) => { this.show(this.last, verdict); this.next.focus({ preventScroll: true }); };
    form.querySelector("[type=button]").onclick = () => tell("");
    // A sandboxed frame never submits a form, but it does click the button.
    form.querySelector("button:not([type])")?.addEventListener("click", (event) => {
      event.preventDefault();
      if (!form.reportValidity()) return;
      const entry = Number(form.elements.entry.value);
      const matches = Number(form.dataset.low) <= entry && entry <= Number(form.dataset.high);
      const praise = this.answerSeen ? "That matches the answer that you were shown." : "✓ Right.";
      tell(matches ? praise : "✗ Not quite.");
    });
  }

  addSlider() {
    this.track = made("div", "");
    this.grip.append(this.track, button("Reset", () => this.reset()));
    this.reset();
    this.track.querySelector("[type=text]").readOnly = true;
    this.track.oninput = ({ target }) => this.slide(Number(target.value));
    // The player's frames are those of the prepared value.
    for (const type of ["click", "input"]) this.shown.addEventListener(type, ({ target }) => target.matches(".bv-player :is(button, input)") && this.reset(), true);
  }

  reset() {
    if (!this.track) return;
    mount(slider, this.track, this.plan.slider);
    this.section.classList.remove("moved");
    for (const part of this.parts.values()) if (part.held) part.letGo();
  }

  slide(stop) {
    const { stops, position } = this.plan.slider, value = stops[stop];
    this.section.classList.toggle("moved", stop !== position);
    for (const [key, part] of this.parts) {
      if (!part.rest.live) continue;
      const packet = stop !== position && this.all.find((one) => one.part === key && one.values?.includes(value));
      part.pause();
      if (packet) part.hold({ packet, frame: packet.values.indexOf(value) }, false); else part.letGo();
      part.go(part.last);
    }
  }

  addPad() {
    const box = made("div", "st-key-sketch-pad");
    this.shown.replaceWith(box);
    box.append(this.shown, (this.pad = made("div", "pad")));
    const label = "Your sketch. Left and right choose a point; up and down set its height.";
    mount(sketch, this.pad, { heights: this.plan.pad, label }, () => this.pad.classList.add("drawn"));
    overlay({ parentElement: this.pad });
  }
}

async function opened(section) {
  const bytes = await unpacked(section.querySelector(".view script")).arrayBuffer();
  return new Sheet(section, packets(new Uint8Array(bytes)));
}

// A slide can ask for its own theme, whatever the reader's is.
document.documentElement.dataset.theme = location.search.slice(1);

// Every sheet is drawn, as printing can't wait for one. The one that the address names comes first.
const named = (section) => section.matches(":target, :target > *");
const waiting = [...document.querySelectorAll("section:has(.view script)")].sort((a, b) => named(b) - named(a));
const sheets = [];
let revealed = false;

document.getElementById("reveal")?.addEventListener("click", ({ target }) => {
  revealed = !revealed;
  target.textContent = revealed ? "Hide the answers" : "Show every answer";
  for (const sheet of sheets) sheet.show(revealed ? sheet.last : 0);
});
for (const section of waiting) {
  const sheet = await opened(section);
  sheets.push(sheet);
  if (revealed) sheet.show(sheet.last);
  await new Promise((done) => setTimeout(done, 30));
}
explainTerms(JSON.parse(document.getElementById("glossary").textContent));
document.body.dataset.ready = "";
