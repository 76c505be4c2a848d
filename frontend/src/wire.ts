// Written by `make generate` from the server's models. Do not edit.

export interface About {
  source: "yahoo" | "files" | "demo";
  model: string | null;
  examples: string[];
  tools: ToolSummary[];
}

export interface AlertList {
  text: string;
  alerts: AlertRow[];
}

export interface AlertRow {
  id: string;
  symbol: string;
  status: "armed" | "fired" | "blind";
  rule: string;
  unread: boolean;
  fired: Firing | null;
}

export interface AlertsFrame {
  type: "alerts";
}

export interface Brief {
  text: string;
  source: "yahoo" | "files" | "demo";
  rows: BriefRow[];
  failed: Failure[];
}

export interface BriefRow {
  symbol: string;
  quote: Quote;
  reasons: string[];
}

export interface Choice {
  label: string;
  sentence: string;
}

export interface Comparison {
  symbol: string;
  close: (number | null)[];
  base: number | null;
  problem: string | null;
}

export interface DeltaFrame {
  type: "delta";
  request_id: string;
  text: string;
}

export interface ErrorFrame {
  type: "error";
  status: number;
  message: string;
  request_id: string | null;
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
}

export interface FollowFrame {
  type: "follow";
  series: SeriesRequest;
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

export interface Imported {
  symbol: string;
  interval: string;
  rows: number;
  warnings: string[];
}

export interface Indicator {
  id: string;
  indicator: "RSI" | "MACD" | "SMA" | "EMA" | "BOLLINGER" | "STOCHASTIC" | "ATR" | "OBV" | "VWAP" | "ADX";
  period: number | null;
  fast?: number | null;
  slow?: number | null;
  signal?: number | null;
  smooth?: number | null;
  width?: number | null;
  interval?: string | null;
  color?: string | null;
}

export type JsonValue = unknown;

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
}

export interface News {
  text: string;
  source: "yahoo" | "files" | "demo";
  symbol: string;
  notice: string;
  headlines: Headline[];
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
}

export interface Point {
  time: number;
  price: number;
}

export interface Problem {
  code: "not_understood" | "refused" | "model_unavailable" | "limit" | "cancelled" | "not_heard";
  message: string;
}

export interface Progress {
  stage: "downloading" | "converting" | "loading";
  done_bytes: number;
  total_bytes: number;
}

export interface QueryFrame {
  type: "query";
  query: string;
  request_id?: string | null;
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
  source: "yahoo" | "files" | "demo";
  status: "live" | "closed" | "stale" | "simulated" | "file";
  opens_at: number | null;
}

export interface RenderedFrame {
  type: "rendered";
  seq: number;
  error?: string | null;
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
  chart_state: ShownChart;
  tools_used: string[];
  session_id: string;
  source: "yahoo" | "files" | "demo";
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
  chart_state: ShownChart;
  tools_used: string[];
  session_id: string;
  source: "yahoo" | "files" | "demo";
  transcript?: string | null;
  type: "reply";
}

export interface Series {
  symbol: string;
  interval: string;
  source: "yahoo" | "files" | "demo";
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
  shown: Span;
  older: boolean;
  newer: boolean;
  bar_s: number;
  lines: Record<string, Record<string, (number | null)[]>>;
  base: Point;
  compare: Comparison[];
}

export interface SeriesRequest {
  symbol: string;
  timeframe?: "1D" | "5D" | "1M" | "3M" | "6M" | "1Y" | "2Y" | "3Y" | "5Y" | "YTD" | "MAX";
  interval?: string;
  span?: Span | null;
  indicators?: Indicator[];
  compare?: string[];
  reach?: number | null;
  reach_ahead?: number | null;
  before?: number | null;
  after?: number | null;
}

export interface ShownAlert {
  id: string;
  symbol: string;
  direction: "above" | "below";
  price: number;
  indicator: Indicator;
  drawing: string;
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
  alerts: ShownAlert[];
  watchlist: string[];
  explained: string | null;
  simulated: boolean;
  drawings: (Level | Trendline | Fibonacci | Plan)[];
}

export interface Span {
  start: number;
  end: number;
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
}

export interface StopFrame {
  type: "stop";
}

export interface TabView {
  span?: Span | null;
  pointer?: Point | null;
  selected?: string | null;
}

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
  ok: boolean;
  result?: JsonValue;
  error?: string | null;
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
  result: JsonValue;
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

export interface WatchRow {
  symbol: string;
  quote: Quote | null;
  problem: string | null;
}

export interface Watchlist {
  text: string;
  source: "yahoo" | "files" | "demo";
  rows: WatchRow[];
}

export type ServerFrame = StateFrame | TurnFrame | ToolFrame | DeltaFrame | ReplyFrame | LiveFrame | AlertsFrame | HealthFrame | ErrorFrame;

export type TabFrame = QueryFrame | RenderedFrame | StopFrame | FollowFrame;

export const USUAL_SETTINGS: Record<Indicator["indicator"], Record<string, number>> = {"RSI": {"period": 14}, "MACD": {"fast": 12, "slow": 26, "signal": 9}, "SMA": {"period": 20}, "EMA": {"period": 20}, "BOLLINGER": {"period": 20, "width": 2}, "STOCHASTIC": {"period": 14, "smooth": 1, "signal": 3}, "ATR": {"period": 14}, "OBV": {}, "VWAP": {}, "ADX": {"period": 14}};

export const OVERLAYS: Indicator["indicator"][] = ["BOLLINGER", "EMA", "SMA", "VWAP"];
