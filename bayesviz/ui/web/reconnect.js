// Reruns the page when its connection comes back. A server that has taken over knows nothing of the
// page's parts until then, and would ignore their controls.
export default ({ setStateValue }) => {
  const app = document.querySelector(".stApp");
  const watcher = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && setStateValue("at", Date.now()));
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
};
