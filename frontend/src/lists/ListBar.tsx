import { Menu, type MenuItem } from "../controls/Menu";
import { asCsv } from "../files/csv";
import { saveCsv } from "../files/export";
import { counted } from "../format";
import { Icon } from "../Icon";
import { openDialog } from "../panels";
import { press, pressAndTell } from "../session/tools";
import { FIRST_LIST, type ShownChart } from "../wire";
import { listTitle } from "./names";

/** Which list is in use, and what can be done with it. */
export function ListBar({ shown: { lists, list_in_use: list, watchlist } }: { shown: ShownChart }) {
  const others = lists.map((name) => ({
    label: listTitle(name),
    chosen: name === list,
    run: () => name !== list && press("change_list", { list: name, action: "use" }),
  }));
  const actions: MenuItem[] = [
    { label: "New list…", icon: "plus", run: () => openDialog({ name: "list" }) },
    { label: "Paste or import…", icon: "upload", run: () => openDialog({ name: "list", into: list }) },
    {
      label: "Export as CSV",
      icon: "download",
      run: () => saveCsv(asCsv([["Symbol"], ...watchlist.map((symbol) => [symbol])]), list),
    },
    { label: "Rename…", icon: "edit", run: () => openDialog({ name: "rename", list }) },
    {
      label: list === FIRST_LIST ? "Empty this list" : "Delete this list",
      icon: "trash",
      run: () => pressAndTell("change_list", { list, action: "delete" }),
    },
  ];
  return (
    <div class="list-bar">
      <Menu label="Choose a list" shows={listTitle(list)} items={others}>
        <span class="clipped">{listTitle(list)}</span> <Icon name="chevron" size={14} />
      </Menu>
      <span class="spacer muted number">{watchlist.length > 0 && counted(watchlist.length, "symbol")}</span>
      <Menu label="List actions" items={actions}>
        <Icon name="more" />
      </Menu>
    </div>
  );
}
