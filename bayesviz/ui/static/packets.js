// Reads what `lesson/packets.py` packs.

export function packets(bytes) {
  const buffer = bytes.slice().buffer, found = [];
  for (let at = 0; at < buffer.byteLength; ) {
    const [text, arrays] = new Uint32Array(buffer, at, 2), start = at + 8 + text;
    const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, at + 8, text)));
    found.push({ ...packet, buffer, start });
    at = start + arrays;
  }
  return found;
}

const clamped = (list, frame) => list[Math.min(frame, list.length - 1)];

export const inFrame = (value, frame) => (value?.frames ? clamped(value.frames, frame) : value);

const isArray = (column) => column?.framed !== undefined;

export function entries(column, frame, { buffer, start }) {
  if (column.texts) return clamped(column.texts, frame);
  const { at, shape: [frames, size], origins } = column, own = Math.min(frame, frames - 1);
  if (!origins.length) return new Float64Array(buffer, start + at + 8 * own * size, size);
  return Float64Array.from(new Float32Array(buffer, start + at + 4 * own * size, size), (x) => x + origins[own]);
}

export const moves = (table) =>
  table.some(({ columns, since, until, lag }) => lag || since !== null || until !== null || Object.values(columns).some((c) => c?.framed));

// A table's rows in one frame. A row that holds no number where it should is left out.
export function rows(table, frame, packet) {
  const found = [];
  for (const { columns, since, until, lag } of table) {
    const all = Object.entries(columns);
    if (frame < lag || all.some(([, column]) => column === null)) continue;
    const read = (column) => (isArray(column) ? entries(column, frame - lag, packet) : [column]);
    const lists = all.map(([name, column]) => [name, read(column)]), first = read(since ?? 0), last = read(until ?? Infinity);
    const sizes = [first, last, ...lists.map(([, list]) => list)].map((list) => list.length);
    for (let i = 0, size = sizes.includes(0) ? 0 : Math.max(...sizes); i < size; i++) {
      let whole = clamped(first, i) <= frame && frame <= clamped(last, i);
      const row = {};
      for (const [name, list] of lists) whole &&= !Number.isNaN((row[name] = list[list.length > 1 ? i : 0]));
      if (whole) found.push(row);
    }
  }
  return found;
}
