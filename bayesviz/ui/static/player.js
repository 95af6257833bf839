// Steps through frames that are already in the browser. It never calls the server.
import { inFrame } from "./packets.js";

const SPEEDS = [0.5, 1, 2, 5, 15, 30, 60];

export function player(box, part) {
  box.className = "bv-player";
  box.innerHTML = `<button>Play</button><button>Back</button><button>Step</button>
    <input type="range" min="0" step="1" aria-label="Frame">
    <select aria-label="Speed">${SPEEDS.map((s) => `<option value="${s}">${s} step${s === 1 ? "" : "s"} a second</option>`).join("")}</select>
    <p></p>`;
  const [play, back, step, scrub, speed, caption] = box.children;
  const words = caption.appendChild(new Text());
  let playing = null, pace = null;

  const pause = () => { cancelAnimationFrame(playing); playing = null; play.textContent = "Play"; };
  const start = () => {
    if (part.step === part.last) part.go(0);
    play.textContent = "Pause";
    let due = performance.now() + 1000 / speed.value;
    const tick = (now) => {
      if (now >= due - 4) { due = Math.max(due + 1000 / speed.value, now); part.go(part.step + 1); }
      if (part.step === part.last) pause(); else playing = requestAnimationFrame(tick);
    };
    playing = requestAnimationFrame(tick);
  };
  play.onclick = () => (playing ? pause() : start());
  back.onclick = () => { pause(); part.go(part.step - 1); };
  step.onclick = () => { pause(); part.go(part.step + 1); };
  scrub.oninput = () => { pause(); part.go(Number(scrub.value), true); };
  part.pause = pause;

  return {
    show({ captions, seconds }, frame) {
      const off = (s) => Math.abs((part.last + 1) / s - seconds), suited = SPEEDS.slice(1).reduce((a, b) => (off(b) < off(a) ? b : a));
      if (suited !== pace) speed.value = pace = suited;
      Object.assign(scrub, { max: part.last, value: part.step });
      scrub.style.setProperty("--share", part.step / (part.last || 1));
      scrub.setAttribute("aria-valuetext", (words.data = inFrame(captions, frame)));
    },
    close: pause,
  };
}
