// Unpacks what the file holds, beginning with Vega, which `chart.js` would otherwise fetch.
export function unpacked(holder) {
  const packed = Uint8Array.from(atob(holder.textContent), (letter) => letter.charCodeAt(0));
  holder.remove();
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const code = await unpacked(document.getElementById("vega")).text();
document.head.append(Object.assign(document.createElement("script"), { textContent: code }));
