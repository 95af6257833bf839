// Stands in for the dashboard's `drag.js`. Every frame is already here, so nothing is fetched.
const nothing = () => {};

export const parts = new Set();
export const inHand = () => false;
export const newToken = () => "only";
export const approach = nothing;
export const grab = nothing;
export const move = nothing;
export const release = nothing;
export const leave = nothing;
export const abandon = nothing;
