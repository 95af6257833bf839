// Sits inside the page's live part. A held control's values are sent from here, so that they rerun
// that part alone, and the control hears when each has been drawn.
export default ({ parentElement: root, data, setStateValue }) => {
  const close = () => window.removeEventListener("bayesvizheld", root.carry);
  close();
  root.carry = (event) => { event.preventDefault(); setStateValue("event", event.detail); };
  window.addEventListener("bayesvizheld", root.carry);
  window.dispatchEvent(new CustomEvent("bayesvizanswered", { detail: data.token }));
  return close;
};
