// Buttons on which every click counts. Streamlit merges clicks that reach it together, so these are
// numbered, and each message lists all that the server has yet to confirm. See `counted_clicks.py`.

// For each such button's class, its key and the way to send.
const buttons = new Map();
let session = null, count = 0, unconfirmed = [];

const counted = (element) => [...(element?.closest(".stElementContainer")?.classList ?? [])].map((name) => buttons.get(name)).find(Boolean);

function emptied(box) {
  const text = box.value;
  // React notices a change only if it is made through the element's own setter.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, "");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return text;
}

function take(event, element) {
  const button = counted(element);
  if (!button) return;
  event.preventDefault();
  event.stopPropagation();
  const box = element.closest(".stForm")?.querySelector("input");
  unconfirmed.push({ number: ++count, key: button.key, text: box ? emptied(box) : "" });
  button.send("clicks", { session, clicks: unconfirmed });
}

addEventListener("click", (event) => take(event, event.target.closest("button")), true);
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".stForm input")) take(event, event.target.closest(".stForm").querySelector(".stFormSubmitButton button"));
}, true);

export function counter({ data, setStateValue }) {
  const { key, confirmed, session: current } = JSON.parse(data);
  // A new session can't know which clicks the old one applied.
  unconfirmed = current === session ? unconfirmed.filter(({ number }) => number > confirmed) : [];
  session = current;
  const name = `st-key-${key.replace(/[^\w-]/g, "-")}`, own = { key, send: setStateValue };
  buttons.set(name, own);
  return () => buttons.get(name) === own && buttons.delete(name);
}
