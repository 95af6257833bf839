// Tells a screen reader the new answer once a change has settled.
const SETTLED_MS = 300;

const region = document.body.appendChild(document.createElement("div"));
region.className = "bv-announcement";
region.setAttribute("aria-live", "polite");
let news = new Map(), timer = null;

// A part's large numbers with their labels, or else what its first chart shows.
function answerIn(box) {
  const numbers = [...box.querySelectorAll(".bv-numbers > div")].map(({ children: [label, value] }) => `${label.textContent}: ${value.textContent}.`);
  return numbers.join(" ") || box.querySelector("[role=img]")?.getAttribute("aria-label") || box.textContent;
}

export function announce(box) {
  const answer = answerIn(box), before = box.announced;
  box.announced = answer;
  if (!before || answer === before) return;
  news.set(box, answer);
  clearTimeout(timer);
  timer = setTimeout(() => {
    region.textContent = [...news.values()].join(" ");
    news = new Map();
  }, SETTLED_MS);
}
