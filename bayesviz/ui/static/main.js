// The components that Python mounts by name.
import "./chart.js";
import "./packets.js";
import "./pointing.js";
import "./player.js";
import "./handle.js";
import "./crowd.js";
import "./control.js";

export { clicker, playhead } from "./clicker.js";
export { courier } from "./drag.js";
export { overlay } from "./overlay.js";
export { part } from "./part.js";
export { saver } from "./saver.js";
export { sketch } from "./sketch.js";
export { slider } from "./slider.js";
