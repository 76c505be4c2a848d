/** Line icons on a 20 by 20 grid. */

const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  area: "M3 13l4-5 4 3 6-7v12H3z",
  bars: "M6 4v12M3 13h3M6 7h3M14 3v11M11 6h3M14 11h3",
  bell: "M3.5 14.5h13L15 12V8A5 5 0 0 0 5 8v4zM8.5 17.5h3",
  candles: "M6.5 3v3M6.5 14v3M4.5 6h4v8h-4zM13.5 4.5v3M13.5 12v3M11.5 7.5h4V12h-4z",
  chat: "M4.5 4h11A1.5 1.5 0 0 1 17 5.5v7a1.5 1.5 0 0 1-1.5 1.5H9l-4 3v-3h-.5A1.5 1.5 0 0 1 3 12.5v-7A1.5 1.5 0 0 1 4.5 4z",
  check: "M4.5 10.5 8 14l7.5-8",
  chevron: "m6 8 4 4 4-4",
  close: "m5 5 10 10M15 5 5 15",
  compare: `${ring(10, 10, 7)}M10 7v6M7 10h6`,
  cursor: "m5 3 10.5 7.5-4.8 1L8.5 16z",
  down: "M10 4v12M5 11l5 5 5-5",
  download: "M10 3v10M6 9l4 4 4-4M4 16.5h12",
  edit: "m3.5 16.5 1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
  enlarge: "M12 3.5h4.5V8M16.5 3.5l-5 5M8 16.5H3.5V12M3.5 16.5l5-5",
  fibonacci: "M3 4h14M3 9h14M3 12.5h14M3 16h14",
  formula: "M11 3.5c-2-.6-3 .3-3.3 2L6.3 14.5c-.3 1.7-1.3 2.6-3.3 2M4.5 8h5.5M12 10.5l5 6M17 10.5l-5 6",
  handsfree: "M3 8.5v3M6.5 6v8M10 3v14M13.5 6v8M17 8.5v3",
  heikin_ashi: "M6.5 8v2M4.5 10h4v6h-4zM13.5 3v2.5M11.5 5.5h4V13h-4z",
  help: `${ring(10, 10, 7.5)}M7.8 8a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.6M10 14v.01`,
  image: `M3 4h14v12H3zM3 14l4.5-4.5L12 14l2-2 3 3${ring(13, 7.5, 0.6)}`,
  indicator: "m3 9 4-4 4 3 6-5M4 17v-3M8 17v-5M12 17v-3M16 17v-7",
  layers: "m10 3 7.5 4-7.5 4-7.5-4zM2.5 10.5l7.5 4 7.5-4M2.5 14l7.5 4 7.5-4",
  level: `M2 10h6M12 10h6${ring(10, 10, 2)}`,
  line: "m3 14 4-6 4 4 6-8",
  link: "m8 12 4-4M9 5.5l1.3-1.3a3.9 3.9 0 0 1 5.5 5.5L14.5 11M11 14.5l-1.3 1.3a3.9 3.9 0 0 1-5.5-5.5L5.5 9",
  list: "M7.5 5H17M7.5 10H17M7.5 15H17M3 5h1M3 10h1M3 15h1",
  magnet: "M4 3v8a6 6 0 0 0 12 0V3h-4v8a2 2 0 0 1-4 0V3zM4 6.5h4M12 6.5h4",
  mark: "M10 4 17 16H3z",
  menu: "M3 5h14M3 10h14M3 15h14",
  mic: "M7.5 5a2.5 2.5 0 0 1 5 0v4.5a2.5 2.5 0 0 1-5 0zM4.5 9.5a5.5 5.5 0 0 0 11 0M10 15v3",
  moon: "M16.5 12A7 7 0 1 1 8 3.5 6.2 6.2 0 0 0 16.5 12z",
  more: `${ring(4.5, 10, 0.6)}${ring(10, 10, 0.6)}${ring(15.5, 10, 0.6)}`,
  muted: "M3 8h3l4-4v12l-4-4H3zM13.5 8l4 4M17.5 8l-4 4",
  newest: "m5 5 5 5-5 5M11 5l5 5-5 5",
  next: "m8 5 5 5-5 5",
  one_chart: "M3 4h14v12H3z",
  two_charts: "M3 4h14v12H3zM10 4v12",
  three_charts: "M3 4h14v12H3zM7.7 4v12M12.3 4v12",
  four_charts: "M3 4h14v12H3zM10 4v12M3 10h14",
  note: "M4 3.5h12V12l-4.5 4.5H4zM16 12h-4.5v4.5M7 7h6M7 10h3",
  zone: "M3 6h14v8H3z",
  ray: `M6 14 17.5 3.5${ring(4.5, 15.5, 2)}`,
  channel: "M2.5 11.5 14 3M6 17l11.5-8.5",
  vertical: `M10 2v6M10 12v6${ring(10, 10, 2)}`,
  text: "M4.5 6.5V4h11v2.5M10 4v12M7.5 16h5",
  ruler: "M2.5 13.5l11-11 4 4-11 11zM6 10l1.7 1.7M9 7l1.7 1.7M12 4l1.7 1.7",
  panel: "M3 4h14v12H3zM12.5 4v12",
  pause: "M7 4.5v11M13 4.5v11",
  play: "M6 4v12l10-6z",
  plus: "M10 4v12M4 10h12",
  previous: "m12 5-5 5 5 5",
  random: `M3.5 3.5h13v13h-13z${ring(7, 7, 0.5)}${ring(10, 10, 0.5)}${ring(13, 13, 0.5)}`,
  redo: "m13 4 4 4-4 4M17 8H7.5a4 4 0 0 0 0 8H10",
  replay: "M10 5v10l-7-5zM17 5v10l-7-5z",
  resistance: "M2 5h16M3 16l4.5-8 3 5 3-5 3.5 6",
  scan: "M3 4h14l-5.5 6.5V16l-3-1.5v-4z",
  search: `${ring(9, 9, 5.5)}M13 13l4 4`,
  send: "M10 16V4M5 9l5-5 5 5",
  settings: `M3 6h7M14 6h3M3 14h3M10 14h7${ring(12, 6, 2)}${ring(8, 14, 2)}`,
  signout: "M8 3.5H4v13h4M8.5 10H17M13.5 6.5 17 10l-3.5 3.5",
  speaker: "M3 8h3l4-4v12l-4-4H3zM13 7.5a3.5 3.5 0 0 1 0 5M15 5a7 7 0 0 1 0 10",
  star: "m10 2.8 2.2 4.7 5.1.6-3.8 3.5 1 5.1-4.5-2.5-4.5 2.5 1-5.1-3.8-3.5 5.1-.6z",
  step_back: "M15 5v10l-7-5zM5 5v10",
  step_forward: "M5 5v10l7-5zM15 5v10",
  stop: "M5.5 5.5h9v9h-9z",
  sun: `${ring(10, 10, 3.2)}M10 2v1.5M10 16.5V18M2 10h1.5M16.5 10H18M4.3 4.3l1.1 1.1M14.6 14.6l1.1 1.1M4.3 15.7l1.1-1.1M14.6 5.4l1.1-1.1`,
  support: "M2 15h16M3 4l4.5 8 3-5 3 5L17 6",
  trash: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5 6 17h8l1-11.5",
  trendline: `M6 14l8-8${ring(4.5, 15.5, 2)}${ring(15.5, 4.5, 2)}`,
  undo: "M7 4 3 8l4 4M3 8h9.5a4 4 0 0 1 0 8H10",
  upload: "M10 13V3M6 7l4-4 4 4M4 16.5h12",
  widen: "M3 10h14M6.5 6.5 3 10l3.5 3.5M13.5 6.5 17 10l-3.5 3.5",
  warning: "M10 3 2.5 16.5h15zM10 8.5v3.5M10 14.2v.01",
} as const;

export type IconName = keyof typeof PATHS;

/** Decoration only: the control that holds an icon carries the label. */
export function Icon({ name, size = 18 }: { name: IconName; size?: number }) {
  return (
    <svg
      class="icon"
      width={size}
      height={size}
      viewBox="0 0 20 20"
      fill="none"
      stroke="currentColor"
      stroke-width="1.5"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
