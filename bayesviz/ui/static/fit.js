// On a projector nobody scrolls. So each column is squeezed, from 0 to 1, just enough to end on the
// screen. `presenter.css` turns that number into lower charts first, and then into smaller type.
const MARGIN_PX = 6, HALVINGS = 6;
// A column grows again only into this much room, so that a sentence that comes and goes moves no chart.
const SLACK_PX = 64;

function columns() {
  if (!getComputedStyle(document.documentElement).getPropertyValue("--projected")) return [];
  const ofStep = document.querySelectorAll(".st-key-step-side, .st-key-step-view");
  return ofStep.length ? ofStep : document.querySelectorAll(".stMainBlockContainer > .stVerticalBlock, [data-testid=stSidebarUserContent] > div");
}

function roomBelow(column) {
  const scrolled = column.closest(".stMain, [data-testid=stSidebarContent]").scrollTop;
  return innerHeight - MARGIN_PX - column.getBoundingClientRect().bottom - scrolled;
}

function fit(column) {
  const squeeze = (amount) => column.style.setProperty("--squeeze", amount);
  const room = roomBelow(column), isSqueezed = Number(column.style.getPropertyValue("--squeeze")) > 0;
  if (room >= 0 && !(isSqueezed && room > SLACK_PX)) return;
  let tooLittle = 0, enough = 1;
  for (let i = 0; i < HALVINGS; i++) {
    const middle = (tooLittle + enough) / 2;
    squeeze(middle);
    if (roomBelow(column) < 0) tooLittle = middle; else enough = middle;
  }
  squeeze(0);
  if (roomBelow(column) < 0) squeeze(enough);
}

let waiting = null;

function fitSoon() {
  clearTimeout(waiting);
  // Nothing moves under a hand.
  waiting = setTimeout(() => (document.querySelector(".bv-held") ? fitSoon() : columns().forEach(fit)), 40);
}

const resizing = new ResizeObserver(fitSoon);
addEventListener("resize", fitSoon);

function watch() {
  resizing.disconnect();
  for (const column of columns()) resizing.observe(column);
}

// Streamlit says here when a run has ended, by which time the page has its columns.
new MutationObserver(watch).observe(document.querySelector(".stApp"), { attributeFilter: ["data-test-script-state"] });
watch();
