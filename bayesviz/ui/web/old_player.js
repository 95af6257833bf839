// Plays frames that the charts already hold, by telling them which to show. It never calls the server.
const SPEEDS = [0.5, 1, 2, 5, 15, 30, 60];

function build(root) {
  const box = root.appendChild(document.createElement("div"));
  box.className = "bv-player";
  box.innerHTML = `<button>Play</button><button>Back</button><button>Step</button>
    <input type="range" min="0" step="1" aria-label="Frame">
    <select aria-label="Speed">${SPEEDS.map((s) => `<option value="${s}">${s} a second</option>`).join("")}</select>
    <p></p>`;
  const [play, back, step, scrub, speed, caption] = box.children;
  // `frame` is Infinity at the end, so that it stays there when the series grows.
  let data = null, frame = Infinity, playing = null;

  const last = () => data.captions.length - 1;
  const shown = () => Math.min(frame, last());
  const tell = () =>
    window.dispatchEvent(new CustomEvent("bayesvizframe", { detail: { player: data.name, frame } }));
  const go = (to) => {
    frame = to >= last() ? Infinity : Math.max(to, 0);
    Object.assign(scrub, { max: last(), value: shown() });
    scrub.style.setProperty("--share", shown() / (last() || 1));
    scrub.setAttribute("aria-valuetext", (caption.textContent = data.captions[shown()]));
    tell();
  };
  const pause = () => { cancelAnimationFrame(playing); playing = null; play.textContent = "Play"; };
  const start = () => {
    if (frame === Infinity) go(0);
    play.textContent = "Pause";
    let due = performance.now() + 1000 / speed.value;
    const tick = (now) => {
      if (now >= due - 4) { due = Math.max(due + 1000 / speed.value, now); go(shown() + 1); }
      if (frame === Infinity) pause(); else playing = requestAnimationFrame(tick);
    };
    playing = requestAnimationFrame(tick);
  };
  play.onclick = () => (playing ? pause() : start());
  back.onclick = () => { pause(); go(shown() - 1); };
  step.onclick = () => { pause(); go(shown() + 1); };
  scrub.oninput = () => { pause(); go(Number(scrub.value)); };
  // A chart that is rebuilt, as for full screen, has missed the last word.
  const reminder = setInterval(() => frame === Infinity || playing || tell(), 500);

  return {
    show(next) {
      if (!data) frame = next.fromStart ? 0 : Infinity;
      if (next.speed !== data?.speed) speed.value = next.speed;
      data = next;
      go(frame);
    },
    close() { pause(); clearInterval(reminder); box.remove(); root.player = null; },
  };
}

export default ({ parentElement: root, data }) => {
  (root.player ??= build(root)).show(JSON.parse(data));
  return root.player.close;
};
