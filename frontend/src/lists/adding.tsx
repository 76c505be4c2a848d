/** Adding many symbols to a list in one call, and naming those that were left out. */

import { Problem } from "../controls/attempt";
import { count, counted } from "../format";
import { changeInBackground } from "../session/tools";
import { MAX_LIST_SYMBOLS, type Watched } from "../wire";

export async function addSymbols(list: string, symbols: readonly string[]): Promise<Watched> {
  if (symbols.length > MAX_LIST_SYMBOLS)
    throw new Error(`That is ${count(symbols.length)} symbols, and a list holds ${count(MAX_LIST_SYMBOLS)}.`);
  return (await changeInBackground("watch_symbol", { list, symbols })).result as Watched;
}

export function unknownText({ unknown }: Watched): string {
  return `${counted(unknown.length, "symbol")} not known, and left out: ${unknown.join(", ")}. The rest are on the list.`;
}

export function UnknownSymbols({ added }: { added: Watched | null }) {
  return <Problem text={added?.unknown.length ? unknownText(added) : null} />;
}
