import { expect, test } from "vitest";
import { parseMarkdown } from "./markdown";
import { splitOnFigures } from "./unverified";

const paragraph = (...children: unknown[]) => [{ tag: "p", children }];

test("blocks are read as models write them", () => {
  const text =
    "## Read\nUp.\nStill.\n\n- a\n* b\n3. c\n\n| x | y |\n|---|:-:|\n| 1 | 2 |\n---\n```\n*raw*\n```";
  expect(parseMarkdown(text)).toEqual([
    { tag: "h3", children: ["Read"] },
    { tag: "p", children: ["Up.", "\n", "Still."] },
    { tag: "ul", items: [["a"], ["b"]] },
    { tag: "ol", start: 3, items: [["c"]] },
    {
      tag: "table",
      rows: [
        [["x"], ["y"]],
        [["1"], ["2"]],
      ],
    },
    { tag: "pre", children: ["*raw*\n"] },
  ]);
});

test("spans nest, and code is left alone", () => {
  expect(parseMarkdown("**very *weak* now** `**x**`")).toEqual(
    paragraph({ tag: "strong", children: ["very ", { tag: "em", children: ["weak"] }, " now"] }, " ", {
      tag: "code",
      children: ["**x**"],
    }),
  );
});

test.each([
  "2 * 3 * 4",
  "2*3*4",
  "get_stock_price",
  "-2.1% today",
  "<img src=x onerror=alert(1)>",
  "**cut of",
])("%s stays text", (text) => expect(parseMarkdown(text)).toEqual(paragraph(text)));

test.each([
  "[a](javascript:alert(1))",
  "[a](JaVaScRiPt:alert(1))",
  "[a](data:text/html,x)",
  "[a](//example.com)",
  "[a](/api/imports)",
  "![a](https://example.com/pixel.png)",
])("%s gives its label and no link or image", (text) => expect(parseMarkdown(text)).toEqual(paragraph("a")));

test("a link to a web page is kept", () => {
  expect(parseMarkdown("[a](https://example.com/b_(c))")).toEqual(
    paragraph({ tag: "a", href: "https://example.com/b_(c)", children: ["a"] }),
  );
});

test("a figure is marked where it stands alone, and not inside a longer number", () => {
  const parts = splitOnFigures("25, not 125, 25.5 or 1,25; $1,234.50 (25).", ["25", "$1,234.50"]);
  expect(parts).toEqual(["", "25", ", not 125, 25.5 or 1,25; ", "$1,234.50", " (", "25", ")."]);
});
