// Lays a sketch pad exactly over the plot of the chart before it.
export function overlay({ parentElement: root }) {
  const box = root.closest(".st-key-sketch-pad");
  const place = () => {
    const plot = box.querySelector(".bv-chart[data-drawn] .role-frame > g > path.background")?.getBoundingClientRect();
    if (!plot) return;
    const { left, top } = box.getBoundingClientRect();
    const sides = { left: plot.left - left, top: plot.top - top, width: plot.width, height: plot.height };
    for (const [side, pixels] of Object.entries(sides)) box.style.setProperty(`--plot-${side}`, `${pixels}px`);
  };
  const watcher = new MutationObserver((changes) => changes.some(({ target }) => target.closest?.(".bv-chart")) && place());
  watcher.observe(box, { subtree: true, childList: true, attributes: true });
  place();
  return () => watcher.disconnect();
}
