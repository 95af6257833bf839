// Follows the control in the hand: fetches the frames for its stops, and tells each part which to show.
import { designs } from "./chart.js";
import { packets } from "./packets.js";

const PATIENCE_MS = 5000;
// Frames that come one at a time are fetched this many stops around the thumb, and for a pointer
// that only hovers, in this many pieces.
const AHEAD = 30, PIECES_UNHELD = 3;

export const parts = new Set();
const couriers = {};
// The control that is near or in the hand, the frames that have come for it, and the open request.
let hand = null, frames = null, asking = null, requests = 0;

const name = (value) => String(value);
const followers = () => [...parts].filter(({ rest }) => rest.live && (!hand.control.fold || rest.fold === hand.control.fold));
const playheads = () => Object.fromEntries(followers().map((part) => [part.rest.part, part.playhead()]));

function currentFrames() {
  const { key, fold } = hand.control, about = JSON.stringify([key, couriers[fold]?.revision, playheads()]);
  if (frames?.about !== about) frames = { about, pieces: 0, found: {} };
  return frames;
}

function ask() {
  const courier = hand && couriers[hand.control.fold];
  if (!courier || asking || !hand.control.swept || hand.token) return;
  const { control: { key, stops }, at, heading } = hand, own = currentFrames();
  if (!hand.held && (own.dear || own.pieces >= PIECES_UNHELD)) return;
  // Stops behind the hand count as further away.
  const distance = (stop) => Math.abs(stop - at) * ((stop - at) * heading < 0 ? 2.5 : 1);
  const wanted = stops.map((_, stop) => stop).filter((stop) => distance(stop) <= (own.dear ? 0 : AHEAD)).sort((a, b) => distance(a) - distance(b))
    .flatMap((stop) => followers().filter(({ rest }) => !own.found[rest.part]?.has(name(stops[stop]))).map(({ rest }) => [stop, rest.part]));
  if (!wanted.length) return;
  const timer = setTimeout(() => { asking = null; if (hand?.held) ask(); }, PATIENCE_MS);
  asking = { number: ++requests, frames: own, timer, fold: hand.control.fold };
  courier.send({ number: requests, revision: courier.revision, control: key, values: stops, first: !own.pieces++, wanted, playheads: playheads() });
}

// Each part shows the thumb's own frame, or visibly waits on the nearest that has come.
function follow() {
  if (!hand?.moved) return;
  const { control: { stops }, at } = hand, { found } = currentFrames();
  for (const part of followers()) {
    const frameAt = (stop) => found[part.rest.part]?.get(name(stops[stop]));
    let frame = frameAt(at);
    const exact = Boolean(frame?.packet.scene);
    for (let gap = 1; !frame?.packet.scene && gap < stops.length; gap++) frame = frameAt(at - gap) ?? frameAt(at + gap);
    // A drawn shape has no neighbours, so the last that came stands in.
    if (stops.length === 1) frame ??= [...(found[part.rest.part]?.values() ?? [])].pop();
    part.hold(frame?.packet.scene && frame, !exact);
  }
}

function finish() {
  const moved = hand?.moved;
  hand?.scope.classList.remove("bv-held");
  hand?.element.classList.remove("bv-in-hand");
  hand = null;
  if (moved) for (const part of parts) part.letGo();
}

// `control` has a `key`, a `fold`, its `stops`, and whether they can be `swept`.
export function approach(control, at, element) {
  if (hand?.held || hand?.token) return;
  const scope = (control.fold && element.closest("details")) || document.body;
  hand = { control, at, element, scope, heading: 0 };
  ask();
}

export function grab(control, at, element) {
  if (hand?.control.key !== control.key || !hand.moved) { finish(); approach(control, at, element); }
  Object.assign(hand, { control, held: true, token: null });
  for (const part of followers()) part.grabbed();
  ask();
}

export function move(at, control = hand?.control) {
  if (!hand) return;
  Object.assign(hand, { control, heading: Math.sign(at - hand.at), at, moved: true });
  // `add` would rewrite the attribute on every move, and the browser would restyle the whole page.
  hand.scope.classList.toggle("bv-held", true);
  hand.element.classList.toggle("bv-in-hand", true);
  follow();
  ask();
}

// The frame stays until the page has answered the value that was sent with `token`.
export function release(token) {
  if (!hand?.moved || !token) return finish();
  Object.assign(hand, { held: false, token });
}

export function leave(element) {
  if (hand?.element === element && !hand.held && !hand.token) hand = null;
}

export function abandon(element) {
  if (hand?.element === element) finish();
}

export const inHand = () => Boolean(hand?.held && hand.moved);
export const newToken = () => Math.random().toString(36).slice(2);

export function courier({ data, setTriggerValue }) {
  const [{ fold, revision, tokens, answers }, ...delivered] = packets(data);
  const renewed = couriers[fold]?.revision !== revision;
  const own = (couriers[fold] = { revision, send: (request) => setTriggerValue("ask", request) });
  const close = () => { if (couriers[fold] === own) { delete couriers[fold]; if (hand?.control.fold === fold) finish(); } };
  if (asking?.fold === fold && (renewed || answers === asking.number)) {
    asking.frames.dear = delivered.some(({ dear }) => dear);
    for (const packet of renewed ? [] : delivered.filter(({ part }) => part)) {
      Object.assign(designs, packet.designs);
      const found = (asking.frames.found[packet.part] ??= new Map());
      packet.values.forEach((value, frame) => found.set(name(value), { packet, frame }));
    }
    clearTimeout(asking.timer);
    const fruitless = !renewed && !delivered.length;
    asking = null;
    if (fruitless) return close;
  }
  // A fold's own run changes what a page's slider would show in it.
  if (renewed) frames = null;
  if (hand?.token && tokens.includes(hand.token)) finish();
  if (!renewed) follow();
  ask();
  return close;
}
