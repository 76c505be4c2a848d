// Written by `make generate` from the server's models. Do not edit.

export interface About {
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  real_prices_on_offer: boolean;
  model: string | null;
  examples: string[];
  tools: ToolSummary[];
  spoken: { [key: string]: string };
  signed_in: boolean;
}

export interface AlertLevel {
  price: number | null;
  direction: "above" | "below" | null;
}

export interface AlertList {
  text: string;
  alerts: AlertRow[];
}

export interface AlertRow {
  id: string;
  symbol: string | null;
  list: string | null;
  status: "armed" | "fired" | "expired" | "blind" | "paused";
  rule: string;
  formula: string;
  level: AlertLevel | null;
  interval: string;
  trigger: "touch" | "close";
  repeat: boolean;
  expires: string | null;
  extended: boolean;
  unread: boolean;
  fired: Firing | null;
  firings: { [key: string]: Firing };
  paused: { [key: string]: string };
}

export interface AlertsFrame {
  type: "alerts";
}

export interface Backtest {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  entry: string;
  exit: string | null;
  stop_percent: number | null;
  target_percent: number | null;
  max_bars: number | null;
  side: "long" | "short";
  cost_percent: number;
  symbol: string;
  interval: string;
  timezone: string;
  decimals: number;
  start: string | null;
  end: string | null;
  count: number;
  change_percent: number;
  hold_percent: number;
  drawdown_percent: number;
  hold_drawdown_percent: number;
  win_percent: number | null;
  exposure_percent: number;
  without_costs_percent: number;
  halves: [Half, Half];
  curves: Curves;
  trades: PastTrade[];
}

export interface Brief {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  rows: BriefRow[];
  failed: Failure[];
}

export interface BriefRow {
  symbol: string;
  quote: Quote;
  reasons: string[];
}

export interface Call {
  name: string;
  arguments: { [key: string]: unknown };
}

export interface CatalogueEntry {
  name: string;
  title: string;
  words: string[];
  about: string;
  pane: "price" | "own";
  formula: string;
  settings: SettingField[];
}

export interface Channel {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "channel";
  points: [Point, Point, Point];
}

export interface Chart {
  symbol: string;
  timeframe: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval: string;
  style: "candles" | "bars" | "line" | "area" | "heikin_ashi";
  scale: "linear" | "log";
  span: Span | null;
  indicators: Indicator[];
  compare: string[];
  extended: boolean;
}

export interface ChartContents {
  symbol: string;
  timeframe: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval: string;
  style: "candles" | "bars" | "line" | "area" | "heikin_ashi";
  scale: "linear" | "log";
  span: Span | null;
  indicators: Indicator[];
  compare: string[];
  extended: boolean;
  alerts: ShownAlert[];
  highlight: Highlight | null;
  explained: string | null;
  replay: number | null;
  simulated: boolean;
  drawings: (Level | Trendline | Fibonacci | Plan | Zone | Ray | Channel | Vertical | TextMark | Ruler)[];
}

export interface ChartInView {
  span?: Span | null;
  pointer?: Point | null;
  selected?: string | null;
}

export interface Checked {
  problem: string | null;
  start: number;
  end: number;
  formula: string | null;
  words: string | null;
  is_condition: boolean;
}

export interface Choice {
  label: string;
  sentence: string;
}

export interface Column {
  formula: string;
  title: string;
  unit: "price" | "distance" | "volume" | "percent" | "plain" | "condition";
}

export interface Comparison {
  symbol: string;
  close: (number | null)[];
  base: number | null;
  problem: string | null;
}

export interface Curve {
  symbol: string;
  time: number[];
  growth: number[];
}

export interface Curves {
  time: number[];
  rule: number[];
  hold: number[];
}

export interface DeltaFrame {
  type: "delta";
  request_id: string;
  text: string;
}

export interface Drawdown {
  percent: number;
  peak: number;
  trough: number;
  recovered: number | null;
}

export interface ErrorFrame {
  type: "error";
  status: number;
  message: string;
  request_id: string | null;
}

export interface Event {
  symbol: string;
  time: number;
  end: number;
  change_percent: number;
}

export interface Evidence {
  touches: Point[];
  held: number;
  broke: number;
  half_width: number;
  interval: string;
}

export interface Exchange {
  query: string;
  text: string;
  request_id: string;
  number: number;
  timestamp: number;
  model: string;
  chart_commands: string[];
  tool_calls: ToolCall[];
  render: "rendered" | "failed" | "unconfirmed" | "no_viewer";
  unverified: string[];
  error: Problem | null;
  choices: Choice[];
  suggestions: string[];
  replay?: number | null;
}

export interface Failure {
  symbol: string;
  problem: string;
}

export interface Fibonacci {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "fibonacci";
  points: [Point, Point];
}

export interface Firing {
  version: 1;
  time: number;
  price: number;
  text: string;
  unread: boolean;
  count: number;
  bar: number | null;
}

export interface FollowFrame {
  type: "follow";
  series: SeriesRequest | null;
  chart?: number;
}

export interface FoundBars {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  symbol: string;
  interval: string;
  formula: string;
  count: number;
  times: number[];
  timezone: string;
}

export interface FoundNotes {
  text: string;
  notes: Note[];
  count: number;
}

export interface Half {
  start: number;
  end: number;
  trades: number;
  change_percent: number;
  hold_percent: number | null;
}

export interface Headline {
  title: string;
  publisher: string | null;
  time: number | null;
  url: string | null;
}

export interface HealthFrame {
  type: "health";
  store: "ok" | "away";
  message?: string | null;
}

export interface Highlight {
  symbol: string;
  interval: string;
  title: string;
  marks: MarkedBars[];
  shadings: Shading[];
  came_from: View | null;
  went_to: View | null;
  chart: number;
  replay?: number | null;
}

export interface Imported {
  symbol: string;
  interval: string;
  rows: number;
  warnings: string[];
  currency?: string | null;
}

export interface Indicator {
  id: string;
  indicator: string;
  period: number | null;
  fast?: number | null;
  slow?: number | null;
  signal?: number | null;
  smooth?: number | null;
  width?: number | null;
  settings?: { [key: string]: number | string } | null;
  formula?: string | null;
  label?: string | null;
  interval?: string | null;
  color?: string | null;
}

export interface Jump {
  day: string;
  text: string;
}

export interface Level {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "support" | "resistance" | "level";
  price: number;
  evidence?: Evidence | null;
}

export interface Listing {
  symbol: string;
  name: string;
  kind: "stock" | "etf" | "index" | "future" | "currency" | "coin";
  rank: number;
}

export interface LiveFrame {
  type: "live";
  series: Series;
  chart: number;
}

export interface MarkedBars {
  times: number[];
  label: string | null;
  place: "above" | "below";
  tone: "accent" | "up" | "down";
}

export interface Match {
  symbol: string;
  value: number | null;
  name: string;
  price: number;
  change_percent: number | null;
  terms: (number | null)[];
}

export interface News {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  symbol: string;
  notice: string;
  headlines: Headline[];
}

export interface Note {
  id: string;
  symbol: string;
  simulated: boolean;
  time: number;
  text: string;
  price: number | null;
  priced_at: number | null;
  practice: boolean;
}

export interface NotesFile {
  text: string;
  url: string;
  count: number;
}

export interface Notifications {
  text: string;
  route: string | null;
  problem: string | null;
  schedules: ScheduleRow[];
}

export interface OpenPlans {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  plans: PlanRow[];
}

export interface PastTrade {
  entry_time: number;
  entry_price: number;
  exit_time: number;
  exit_price: number;
  reason: "exit" | "stop" | "target" | "max_bars" | "open";
  change_percent: number;
  bars: number;
}

export interface Path {
  bars: number[];
  low: number[];
  median: number[];
  high: number[];
}

export interface Performance {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  symbol: string;
  since: number;
  until: number;
  interval: string;
  timezone: string;
  amount: number | null;
  dividends: boolean;
  changes: Record[];
  failed: Failure[];
  curves: Curve[];
}

export interface Plan {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "plan";
  points: [Point, Point, Point];
  reward_ratio: number;
  risk_budget: number | null;
  shares: number | null;
  risk_amount: number | null;
  reward_amount?: number | null;
  currency?: string | null;
  unit?: string | null;
  point_worth?: string | null;
  scored_on?: string | null;
  closed?: boolean | null;
}

export interface PlanRow {
  symbol: string;
  id: string;
  side: "long" | "short";
  entry: number;
  stop: number;
  target: number;
  shares: number | null;
  price: number | null;
  decimals: number;
  to_entry_percent: number | null;
  to_stop_percent: number | null;
  to_target_percent: number | null;
  past: string | null;
}

export interface Plot {
  title: string;
  pane: "price" | "own";
  unit: "price" | "distance" | "volume" | "percent" | "plain";
  color: string | null;
  lines: PlotLine[];
  guides: number[];
  bands: PlotBand[];
  profile: Profile | null;
  problem: string | null;
}

export interface PlotBand {
  upper: string;
  lower: string;
  cloud: boolean;
}

export interface PlotLine {
  name: string;
  label: string;
  formula: string | null;
  style: "line" | "thin" | "histogram" | "dots" | "steps" | "trailing" | "marks" | "level" | "hidden";
  color: string | null;
  offset: number;
}

export interface Point {
  time: number;
  price: number;
}

export interface Pooled {
  count: number;
  mean_percent: number | null;
  median_percent: number | null;
  up_percent: number | null;
  period: number;
}

export interface Problem {
  code: "not_understood" | "refused" | "model_unavailable" | "limit" | "cancelled" | "not_heard";
  message: string;
}

export interface Profile {
  edges: number[];
  volumes: number[];
}

export interface Progress {
  stage: "downloading" | "converting" | "loading";
  done_bytes: number;
  total_bytes: number;
}

export interface ProgressFrame {
  type: "progress";
  done: number;
  total: number;
}

export interface QueryFrame {
  type: "query";
  query: string;
  request_id?: string | null;
  after?: string | null;
  view?: TabView;
  spoken?: boolean;
}

export interface Quote {
  symbol: string;
  name: string;
  price: number;
  previous_close: number | null;
  change_percent: number | null;
  currency: string | null;
  decimals: number;
  as_of: number;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  status: "live" | "closed" | "stale" | "simulated" | "file";
  opens_at: number | null;
  delayed: boolean;
  dated: string | null;
  one_exchange: boolean;
}

export interface Ray {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "ray";
  points: [Point, Point];
}

export interface Record {
  symbol: string;
  change_percent: number;
  start: number;
  end: number;
  annual_percent: number | null;
  volatility_percent: number | null;
  worth: number | null;
  drawdown: Drawdown;
}

export interface RenderedFrame {
  type: "rendered";
  seq: number;
  error?: string | null;
}

export interface Replayed {
  text: string;
  time: number | null;
  plans: Score[];
  total_r: number;
  drawings: number;
}

export interface Reply {
  query: string;
  text: string;
  request_id: string;
  number: number;
  timestamp: number;
  model: string;
  chart_commands: string[];
  tool_calls: ToolCall[];
  render: "rendered" | "failed" | "unconfirmed" | "no_viewer";
  unverified: string[];
  error: Problem | null;
  choices: Choice[];
  suggestions: string[];
  replay?: number | null;
  chart_state: ShownChart;
  tools_used: string[];
  session_id: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  transcript?: string | null;
}

export interface ReplyFrame {
  query: string;
  text: string;
  request_id: string;
  number: number;
  timestamp: number;
  model: string;
  chart_commands: string[];
  tool_calls: ToolCall[];
  render: "rendered" | "failed" | "unconfirmed" | "no_viewer";
  unverified: string[];
  error: Problem | null;
  choices: Choice[];
  suggestions: string[];
  replay?: number | null;
  chart_state: ShownChart;
  tools_used: string[];
  session_id: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  transcript?: string | null;
  type: "reply";
}

export interface Return {
  period: string;
  change_percent: number;
  partial?: true;
}

export interface Returns {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  symbol: string;
  by: "day" | "week" | "month" | "quarter" | "year" | "month_of_year" | "weekday";
  interval: string;
  start: number;
  end: number;
  count: number;
  best: Return | Pooled;
  worst: Return | Pooled;
  rows: Return[] | Pooled[];
  months: Return[];
}

export interface Ruler {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "ruler";
  points: [Point, Point];
}

export interface ScheduleRow {
  id: string;
  text: string;
}

export interface Score {
  id: string;
  symbol: string;
  side: "long" | "short";
  status: "waiting" | "open" | "stop" | "target" | "closed";
  entry_time: number | null;
  entry_price: number | null;
  exit_time: number | null;
  exit_price: number | null;
  r: number | null;
  text: string;
}

export interface Screen {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  list: string;
  interval: string;
  formula: string | null;
  sort: string | null;
  ascending: boolean;
  scanned: number;
  count: number;
  time: number | null;
  columns: Column[];
  failed: Failure[];
  matches: Match[];
}

export interface Series {
  symbol: string;
  interval: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  as_of: number;
  stale: boolean;
  timezone: string;
  currency: string | null;
  warnings: string[];
  time: number[];
  open: number[];
  high: number[];
  low: number[];
  close: number[];
  volume: number[];
  quote: Quote;
  extended: boolean[];
  timeframe: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  shown: Span;
  older: boolean;
  newer: boolean;
  ahead: number[];
  bar_s: number;
  lines: { [key: string]: { [key: string]: (number | null)[] } };
  plots: { [key: string]: Plot };
  base: Point;
  compare: Comparison[];
  jumps: Jump[];
}

export interface SeriesRequest {
  symbol: string;
  timeframe?: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval?: string;
  span?: Span | null;
  indicators?: Indicator[];
  compare?: string[];
  drawings?: (Level | Trendline | Fibonacci | Plan | Zone | Ray | Channel | Vertical | TextMark | Ruler)[];
  scale?: "linear" | "log";
  extended?: boolean;
  reach?: number | null;
  reach_ahead?: number | null;
  before?: number | null;
  after?: number | null;
  replay?: number | null;
}

export interface SettingField {
  name: string;
  kind: "length" | "number" | "period";
  default: number | string;
  least: number;
  most: number;
}

export interface Shading {
  start: number;
  end: number;
  tone: "accent" | "up" | "down";
}

export interface ShownAlert {
  id: string;
  symbol: string | null;
  formula?: string;
  direction?: "above" | "below";
  price?: number;
  indicator?: Indicator;
  drawing?: string;
  part?: string;
}

export interface ShownChart {
  symbol: string;
  timeframe: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval: string;
  style: "candles" | "bars" | "line" | "area" | "heikin_ashi";
  scale: "linear" | "log";
  span: Span | null;
  indicators: Indicator[];
  compare: string[];
  extended: boolean;
  alerts: ShownAlert[];
  highlight: Highlight | null;
  explained: string | null;
  replay: number | null;
  simulated: boolean;
  drawings: (Level | Trendline | Fibonacci | Plan | Zone | Ray | Channel | Vertical | TextMark | Ruler)[];
  charts: Chart[];
  active: number;
  linked: boolean;
  playback: ShownPlayback | null;
  setups: string[];
  watchlist: string[];
  list_in_use: string;
  lists: string[];
  notes_version: number;
  announcements: string[];
}

export interface ShownPlayback {
  playing: boolean;
  speed: number;
  local: string;
}

export interface Span {
  start: number;
  end: number;
}

export interface SparklinesRequest {
  symbols: string[];
  interval?: string;
}

export interface SpeechStatus {
  engine: "local" | "openai" | "browser";
  state: "unprepared" | "preparing" | "ready" | "failed";
  progress: Progress | null;
  problem: string | null;
}

export interface StateFrame {
  type: "state";
  protocol: 1;
  epoch: string;
  seq: number;
  chart_state: ShownChart;
  commands: string[];
  others: ChartContents[];
  framed: number[];
}

export interface StopFrame {
  type: "stop";
}

export interface Study {
  count: number;
  mean_percent: number | null;
  median_percent: number | null;
  up_percent: number | null;
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  symbol: string | null;
  list: string | null;
  interval: string;
  timezone: string;
  formula: string;
  horizon: number;
  verdict: "better" | "worse" | "no_difference" | "too_few";
  base: Summary;
  occasions: number;
  unfinished: number;
  path: Path | null;
  base_path: Path | null;
  failed: Failure[];
  events: Event[];
}

export interface Summary {
  count: number;
  mean_percent: number | null;
  median_percent: number | null;
  up_percent: number | null;
}

export interface TabView {
  span?: Span | null;
  pointer?: Point | null;
  selected?: string | null;
  charts?: ChartInView[];
}

export interface TextMark {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "text";
  points: [Point];
}

export interface ToolCall {
  name: string;
  arguments: { [key: string]: unknown };
  ok: boolean;
  result?: unknown;
  error?: string | null;
  taken_back?: Call[] | null;
}

export interface ToolFrame {
  type: "tool";
  request_id: string;
  name: string;
}

export interface ToolOutcome {
  epoch: string;
  seq: number;
  chart_state: ShownChart;
  result: unknown;
  text: string;
  chart_commands: string[];
}

export interface ToolSummary {
  name: string;
  description: string;
}

export interface Trendline {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "trendline";
  points: [Point, Point];
  evidence?: Evidence | null;
}

export interface TurnFrame {
  type: "turn";
  request_id: string;
  query: string;
  number: number;
}

export interface Vertical {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "vertical";
  points: [Point];
  day: string;
}

export interface View {
  symbol: string;
  timeframe: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval: string;
  span: Span | null;
  compare: string[];
}

export interface WatchRow {
  symbol: string;
  quote: Quote | null;
  problem: string | null;
}

export interface Watched {
  text: string;
  list: string;
  unknown: string[];
}

export interface Watchlist {
  text: string;
  source: "yahoo" | "alpaca" | "coinbase" | "files" | "demo";
  list: string;
  rows: WatchRow[];
}

export interface Word {
  name: string;
  kind: "column" | "function" | "indicator" | "condition" | "candle" | "own";
  insert: string;
  usage: string;
  about: string;
  lines: string[];
}

export interface Zone {
  id: string;
  label: string | null;
  author: "user" | "agent";
  type: "zone";
  points: [Point, Point];
  full_width: boolean;
}

export type ServerFrame = StateFrame | TurnFrame | ToolFrame | DeltaFrame | ProgressFrame | ReplyFrame | LiveFrame | AlertsFrame | HealthFrame | ErrorFrame;

export type TabFrame = QueryFrame | RenderedFrame | StopFrame | FollowFrame;

export type BuiltInList = "sp500" | "sectors" | "crypto" | "all";

export type UsualInterval = "1m" | "5m" | "15m" | "30m" | "1h" | "4h" | "1d" | "1wk" | "1mo";

export const COMMON_SETTINGS = ["period", "fast", "slow", "signal", "smooth", "width"] as const;

export const FIRST_LIST = "watchlist" as const;

export const HEARTBEAT_S = 20 as const;

export const KEPT_TURNS = 200 as const;

export const MAX_CLIP_S = 60 as const;

export const MAX_FILE_MB = 50 as const;

export const MAX_FORMULA_NAME = 60 as const;

export const MAX_LABEL = 200 as const;

export const MAX_LIST_NAME = 60 as const;

export const MAX_LIST_SYMBOLS = 1000 as const;

export const MAX_NOTE = 2000 as const;

export const MAX_SENTENCE = 2000 as const;

export const MAX_SETUP_NAME = 60 as const;

export const MAX_SPARKLINES = 200 as const;

export const MAX_SYMBOL_TEXT = 100 as const;

export const SAMPLE_RATE = 16000 as const;

export const SESSION_ID_PATTERN = "^[A-Za-z0-9_-]{1,128}$" as const;

export const SPARKLINE_BARS = 60 as const;

export const THEME_COLORS = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "gray"] as const;

export const UNIT_S = {"s": 1, "m": 60, "h": 3600, "d": 86400, "wk": 604800, "mo": 2592000} as const;
