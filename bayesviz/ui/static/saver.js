// Buttons that save a picture as a slide. The browser makes the image, so the server does nothing.
import { Chart, designs, vegaLoaded } from "./chart.js";
import { packets } from "./packets.js";

const [WIDTH, HEIGHT, MARGIN, HEADING] = [1280, 720, 28, 52], PNG_SCALE = 1.5;
// A file has no page to take its type and its text colour from.
const FONT = "Arial, Helvetica, sans-serif", INK = "#1c1e26";

async function slide(packet) {
  await vegaLoaded;
  const [picture] = packet.scene, chart = new Chart(picture, FONT, 21);
  // A chart with a row for each of many groups is taller than a slide.
  const height = Math.max(HEIGHT, picture.height + 2 * MARGIN + HEADING);
  await chart.set(picture, 0, packet);
  await chart.fit(WIDTH - 2 * MARGIN, height - 2 * MARGIN - HEADING);
  const plot = (await chart.view.toSVG()).replaceAll('"currentColor"', `"${INK}"`);
  chart.view.finalize();
  const text = (words) => Object.assign(document.createElement("p"), { textContent: words }).innerHTML.replaceAll("&nbsp;", " ");
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">
<title>${text(picture.title)}</title><desc>${text(picture.description)}</desc>
<style>.role-mark text { paint-order: stroke; stroke: white; stroke-width: 4px; stroke-linejoin: round }</style>
<rect width="100%" height="100%" fill="white"/>
<text x="${MARGIN}" y="${MARGIN + 26}" font-family="${FONT}" font-size="28" font-weight="bold" fill="${INK}">${text(picture.title)}</text>
<g transform="translate(${MARGIN} ${MARGIN + HEADING})">${plot}</g></svg>`;
}

const asSvg = async (packet) => new Blob([await slide(packet)], { type: "image/svg+xml" });

async function asPng(packet) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(await slide(packet))}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH * PNG_SCALE, height: image.height * PNG_SCALE });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

export function saver({ parentElement: root, data }) {
  const [packet] = packets(data);
  Object.assign(designs, packet.designs);
  root.classList.add("bv-saver");
  root.replaceChildren(...Object.entries({ svg: asSvg, png: asPng }).map(([ending, make]) =>
    Object.assign(document.createElement("button"), {
      textContent: `Figure (${ending.toUpperCase()})`,
      async onclick() {
        const href = URL.createObjectURL(await make(packet));
        Object.assign(document.createElement("a"), { href, download: `${packet.name}.${ending}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
      },
    })));
}
