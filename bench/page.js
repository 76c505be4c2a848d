// The in-page half of page.py. It is loaded into the product's page and into the bare library's alike.

/** A canvas only records what is drawn on it. Reading a pixel makes it do the work now, inside the timing. */
function rasterise() {
  for (const canvas of document.querySelectorAll("canvas")) canvas.getContext("2d").getImageData(0, 0, 1, 1);
}

window.bench = {
  /** Milliseconds from the next Enter until `painted()` is called and the pixels are there. */
  timeEnter(start = () => {}) {
    bench.elapsed = new Promise((resolve) => {
      const pressed = (event) => {
        if (event.key !== "Enter") return;
        removeEventListener("keydown", pressed, true);
        bench.painted = () => {
          bench.painted = () => {};
          rasterise();
          resolve(performance.now() - event.timeStamp);
        };
        start();
      };
      addEventListener("keydown", pressed, true);
    });
  },

  painted() {},

  /** Frames a second while a mouse drags the chart to and fro, one move a frame. */
  async pan(duration_ms) {
    const pane = document.querySelector(".tv-lightweight-charts canvas + canvas");
    const timeAxis = document.querySelector(".tv-lightweight-charts tr:last-child canvas");
    const { left, bottom } = pane.getBoundingClientRect();
    const send = (type, x) => {
      // In the pane's corner, where there is no drawing to pick up.
      const place = { clientX: left + x, clientY: bottom - 12, view: window };
      const init = { ...place, bubbles: true, buttons: type === "up" ? 0 : 1, isPrimary: true };
      pane.dispatchEvent(new PointerEvent(`pointer${type}`, init));
      pane.dispatchEvent(new MouseEvent(`mouse${type}`, init));
      return new Promise(requestAnimationFrame);
    };
    await send("down", 2);
    const start = await send("move", 20);
    let [now, frames] = [start, 0];
    for (; now - start < duration_ms; frames++) now = await send("move", 70 - 50 * Math.cos(frames / 10));
    const dates = async (x) => send("move", x).then(() => timeAxis.toDataURL());
    if ((await dates(100)) === (await dates(20))) throw new Error("The chart did not pan.");
    await send("up", 20);
    return (frames * 1000) / (now - start);
  },

  /** The bare library on its default settings, with its rows made beforehand. `show(n)` paints `allSeries[n]`. */
  bare(allSeries, { width, height }) {
    const { createChart, CandlestickSeries, HistogramSeries, LineSeries } = LightweightCharts;
    const host = document.body.appendChild(document.createElement("div"));
    const chart = createChart(host, { width, height, timeScale: { minBarSpacing: 0.01, enableConflation: true } });
    const plots = [chart.addSeries(CandlestickSeries), chart.addSeries(HistogramSeries, { priceScaleId: "" })];
    plots[1].priceScale().applyOptions({ scaleMargins: { top: 0.84, bottom: 0 } });
    // The first indicator lies over the bars, and each other has a pane.
    Object.values(allSeries[0].lines).forEach((lines, pane) => {
      for (const name in lines) plots.push(chart.addSeries(name === "histogram" ? HistogramSeries : LineSeries, {}, pane));
    });
    chart.panes()[0].setStretchFactor(3.6);
    const allRows = allSeries.map(({ time, open, high, low, close, volume, lines }) => [
      time.map((time, n) => ({ time, open: open[n], high: high[n], low: low[n], close: close[n] })),
      ...[volume, ...Object.values(lines).flatMap(Object.values)].map((values) =>
        values.flatMap((value, n) => (value === null ? [] : { time: time[n], value })),
      ),
    ]);
    bench.show = (n) => {
      const { time, shown } = allSeries[n];
      plots.forEach((plot, index) => plot.setData(allRows[n][index]));
      const from = time.findIndex((open) => open >= shown.start);
      chart.timeScale().setVisibleLogicalRange({ from, to: time.length + (time.length - from) * 0.06 });
      requestAnimationFrame(() => bench.painted());
    };
    bench.show(0);
  },
};

const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  send.call(this, text);
  const frame = JSON.parse(text);
  if (frame.type === "rendered" && !frame.error) bench.painted();
};
