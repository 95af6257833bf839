export default control((box, send) => {
  box.className = "bv-slider";
  box.innerHTML = `<div><span></span><button>?</button></div><input type="text" autocomplete="off" maxlength="40">
    <input type="range"><small hidden></small><p role="alert"></p>`;
  const [{ children: [label, ask] }, exact, range, help, problem] = box.children;
  let stops = null, grip = null, moved = false, typing = false;

  const value = () => (stops ? stops[range.value] : Number(range.value));
  const paint = (text) => {
    range.style.setProperty("--share", (range.value - range.min) / (range.max - range.min));
    range.setAttribute("aria-valuetext", text);
    if (!typing) exact.value = text;
  };
  const release = () => {
    grip = null;
    if (moved) send({ value: value(), held: false });
    moved = false;
  };
  range.onpointerdown = () => (grip = "pointer");
  // A key that is tapped gives a final value at once. One that repeats is a hand on the slider.
  range.onkeydown = (event) => (grip = event.repeat ? "key" : null);
  range.onpointerup = range.onkeyup = range.onblur = range.ontouchend = release;
  range.onchange = () => grip !== "key" && release();
  range.oninput = () => {
    moved = Boolean(grip);
    paint(String(value()));
    send({ value: value(), held: moved });
  };
  ask.onclick = () => ask.setAttribute("aria-expanded", !help.toggleAttribute("hidden"));
  exact.oninput = () => (typing = true);
  exact.onblur = () => (typing = false);
  exact.onchange = () => { typing = false; send({ text: exact.value }); };

  return (data, idle) => {
    label.textContent = data.label;
    ask.title = help.textContent = data.help;
    ask.hidden = !data.help;
    ask.setAttribute("aria-label", `Explain ${data.label}`);
    range.setAttribute("aria-label", data.label);
    range.setAttribute("aria-description", data.help);
    exact.setAttribute("aria-label", `${data.label}, exact value`);
    exact.setAttribute("aria-invalid", Boolean(data.problem));
    problem.textContent = data.problem;
    if (moved || !idle) return;
    stops = data.stops?.split(",").map(Number);
    Object.assign(range, { min: data.min, max: data.max, step: data.step, value: data.position });
    paint(data.text);
  };
});
