// Watches what the page paints and sends, so that the product needs no hooks for its tests.

window.probe = { sent: [], socket: null, textsDrawn: 0 };

const marks = new Map();
const context = CanvasRenderingContext2D.prototype;

function after(target, method, note) {
  const original = target[method];
  target[method] = function (...parameters) {
    original.apply(this, parameters);
    note(this, ...parameters);
  };
}

function mark(context, x, y, fields) {
  const place = context.getTransform().transformPoint({ x, y });
  if (!marks.has(context.canvas)) marks.set(context.canvas, []);
  marks.get(context.canvas).push({ ...fields, x: place.x / devicePixelRatio, y: place.y / devicePixelRatio });
}

function wipe({ canvas }, _x, _y, width, height) {
  if (width >= canvas.width && height >= canvas.height) marks.delete(canvas);
}

after(context, "fillText", (context, text, x, y) => mark(context, x, y, { text }));
after(context, "fillText", () => probe.textsDrawn++);
after(context, "arc", (context, x, y, radius) => mark(context, x, y, { radius }));
after(context, "drawImage", ({ canvas }, source) => {
  if (!canvas.isConnected) marks.set(canvas, [...(marks.get(canvas) ?? []), ...(marks.get(source) ?? [])]);
});
after(context, "fillRect", wipe);
after(context, "clearRect", wipe);
after(WebSocket.prototype, "send", (socket, text) => {
  probe.socket = socket;
  probe.sent.push(JSON.parse(text));
});

async function afterNextFrame() {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return [...marks].flatMap(([canvas, list]) => {
    const { left, top } = canvas.getBoundingClientRect();
    return canvas.isConnected ? list.map((mark) => ({ ...mark, x: left + mark.x, y: top + mark.y })) : [];
  });
}

/** The texts and circles on the chart's canvases, in the page's pixels, once three frames in a row agree. */
probe.painted = async () => {
  const frames = [];
  while (frames.length < 3 || new Set(frames.slice(-3)).size > 1) frames.push(JSON.stringify(await afterNextFrame()));
  return JSON.parse(frames.at(-1));
};

/** Every text on a canvas that is not in the page: those of an exported picture. */
probe.exported = () => [...marks].flatMap(([canvas, list]) => (canvas.isConnected ? [] : list.map(({ text }) => text)));

probe.exportedCircles = () =>
  [...marks].flatMap(([canvas, list]) => (canvas.isConnected ? [] : list.filter(({ radius }) => radius))).length;

probe.receive = (frame) => probe.socket.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(frame) }));
