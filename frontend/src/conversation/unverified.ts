/** Splits text around the given figures: they are the odd-numbered parts. 25 is not found in 125 or 25.5. */
export function splitOnFigures(text: string, figures: readonly string[]): string[] {
  if (figures.length === 0) return [text];
  const patterns = figures
    .toSorted((a, b) => b.length - a.length)
    .map((figure) => figure.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(String.raw`(?<!\d[.,]?)(${patterns.join("|")})(?![.,]?\d)`));
}
