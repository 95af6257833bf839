// Tells the control under the hand that its value has been drawn, so that it sends the next.
export default ({ data }) => {
  window.dispatchEvent(new CustomEvent("bayesvizanswered", { detail: data[0] }));
};
