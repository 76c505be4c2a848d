import { type ComponentChildren, h } from "preact";
import { type Block, type Inline, parseMarkdown } from "./markdown";
import { splitOnFigures } from "./unverified";

/** A model's reply, with the figures that nothing backs marked where they stand. */
export function ModelText({ text, unverified = [] }: { text: string; unverified?: readonly string[] }) {
  function inline(part: Inline): ComponentChildren {
    if (typeof part === "string") return splitOnFigures(part, unverified).map(marked);
    const children = part.children.map(inline);
    return part.tag === "a" ? <WebLink href={part.href}>{children}</WebLink> : h(part.tag, null, children);
  }

  function block(part: Block): ComponentChildren {
    if ("children" in part) return h(part.tag, null, part.children.map(inline));
    if ("items" in part) {
      const items = part.items.map((item) => h("li", null, item.map(inline)));
      return h(part.tag, { start: part.start }, items);
    }
    const rows = part.rows.map((cells, index) =>
      h(
        "tr",
        null,
        cells.map((cell) => h(index === 0 ? "th" : "td", null, cell.map(inline))),
      ),
    );
    return h("table", null, h("tbody", null, rows));
  }

  return <div class="reply-text markdown">{parseMarkdown(text).map(block)}</div>;
}

function marked(part: string, index: number): ComponentChildren {
  return index % 2 ? <mark title="Unverified: no tool gave this figure">{part}</mark> : part;
}

export function WebLink({ href, children }: { href: string; children: ComponentChildren }) {
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
