/** The Markdown that models write, as a tree. No part of it is ever HTML, and it can hold no image. */

export type Inline =
  | string
  | { tag: "strong" | "em" | "code"; children: Inline[] }
  | { tag: "a"; href: string; children: Inline[] };

export type Block =
  | { tag: "p" | "h3" | "pre"; children: Inline[] }
  | { tag: "ul" | "ol"; start?: number; items: Inline[][] }
  | { tag: "table"; rows: Inline[][][] };

// No span may contain its own opening mark, which keeps the search linear on text full of stray marks.
const SPAN = new RegExp(
  [
    /`(?<code>[^`\n]+)`/,
    /(?<image>!)?\[(?<label>[^[\]\n]*)\]\((?<address>(?:[^()\s]|\([^()\s]*\))*)\)/,
    /\*\*(?<strong>(?:[^*\n]|\*[^*\n]+\*)+)\*\*/,
    /(?<![\w*])\*(?<starred>[^*\s](?:[^*\n]*[^*\s])?)\*(?!\w)/,
    /(?<!\w)_(?<underscored>[^_\n]+)_(?!\w)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const FENCE = /^\s*```/;
const HEADING = /^#{1,6} +(.*)/;
const ITEM = /^\s*(?:[-*+•]|(\d{1,4})[.)]) +(.*)/;
const TABLE_ROW = /^\s*\|(.*)\|\s*$/;
const RULE = /^[\s|:*_-]*$/;

/** The address, if following it can only open a web page. */
export function webAddress(text: string): string | null {
  return /^https?:\/\/\S+$/i.test(text) ? text : null;
}

export function parseMarkdown(text: string): Block[] {
  const blocks: Block[] = [];
  /** The block that the next line may continue. */
  let open: Block | undefined;
  for (const line of text.split(/\r?\n/)) {
    if (FENCE.test(line)) open = open?.tag === "pre" ? undefined : { tag: "pre", children: [] };
    else if (open?.tag === "pre") open.children.push(`${line}\n`);
    else if (RULE.test(line)) open = line.includes("|") ? open : undefined;
    else open = withLine(open, line);
    if (open && open !== blocks.at(-1)) blocks.push(open);
  }
  return blocks;
}

/** Adds the line to the open block if it belongs there, or else starts another. */
function withLine(open: Block | undefined, line: string): Block {
  const heading = HEADING.exec(line)?.[1];
  if (heading !== undefined) return { tag: "h3", children: spans(heading) };

  const [, number, item] = ITEM.exec(line) ?? [];
  if (item !== undefined) {
    const tag = number ? "ol" : "ul";
    if (open?.tag !== tag) return { tag, start: number ? Number(number) : undefined, items: [spans(item)] };
    open.items.push(spans(item));
    return open;
  }

  const cells = TABLE_ROW.exec(line)?.[1]?.split("|");
  if (cells) {
    const table = open?.tag === "table" ? open : { tag: "table" as const, rows: [] as Inline[][][] };
    table.rows.push(cells.map((cell) => spans(cell.trim())));
    return table;
  }

  if (open?.tag !== "p") return { tag: "p", children: spans(line) };
  open.children.push("\n", ...spans(line));
  return open;
}

function spans(text: string): Inline[] {
  const parts: Inline[] = [];
  let end = 0;
  for (const match of text.matchAll(SPAN)) {
    parts.push(text.slice(end, match.index), span(match.groups ?? {}));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)].filter((part) => part !== "");
}

function span(groups: Record<string, string | undefined>): Inline {
  const { code, image, label = "", address, strong, starred, underscored } = groups;
  if (code) return { tag: "code", children: [code] };
  if (strong) return { tag: "strong", children: spans(strong) };
  if (address === undefined) return { tag: "em", children: spans(starred ?? underscored ?? "") };
  const href = image ? null : webAddress(address);
  return href ? { tag: "a", href, children: spans(label || href) } : label;
}
