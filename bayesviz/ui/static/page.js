// What every page needs, whatever it shows.
import "./double_clicks.js";
import "./fit.js";
import "./touch.js";
import { explainTerms } from "./glossary.js";

export { counter } from "./counted_clicks.js";

fetch(new URL("glossary.json", import.meta.url), { cache: "force-cache" }).then((reply) => reply.json()).then(explainTerms);

// Streamlit's Copy buttons call this. A browser's own is absent on plain HTTP, and refused in a frame.
async function writeText(text) {
  const fill = (event) => { event.clipboardData.setData("text/plain", text); event.preventDefault(); };
  addEventListener("copy", fill);
  // Safari copies only while something is selected.
  getSelection().selectAllChildren(document.body);
  const copied = document.execCommand("copy");
  getSelection().removeAllRanges();
  removeEventListener("copy", fill);
  if (!copied) throw new Error("The browser refused to copy.");
}
navigator.clipboard ??= {};
navigator.clipboard.writeText = writeText;

// Streamlit calls this again when the theme changes. Our colours follow the attribute.
export function page() {
  document.documentElement.dataset.theme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
}
