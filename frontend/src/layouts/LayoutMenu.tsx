import { Menu, type MenuItem } from "../controls/Menu";
import { Icon } from "../Icon";
import { openDialog } from "../panels";
import { chart } from "../session/state";
import { press, pressAndTell } from "../session/tools";

const LAYOUTS = [
  ["one_chart", "One chart"],
  ["two_charts", "Two charts"],
  ["three_charts", "Three charts"],
  ["four_charts", "Four charts"],
] as const;

/** How many charts there are, whether they are linked, and the way to the set-ups. */
export function LayoutMenu() {
  const [charts, linked] = [chart.value?.charts.length ?? 1, chart.value?.linked ?? false];
  const items: MenuItem[] = LAYOUTS.map(([icon, label], index) => ({
    label,
    icon,
    chosen: index + 1 === charts,
    run: () => index + 1 !== charts && press("set_layout", { charts: index + 1, linked }),
  }));
  if (charts > 1) {
    items.push(
      {
        label: linked ? "Unlink the symbols" : "Link the symbols",
        icon: "link",
        run: () => pressAndTell("set_layout", { charts, linked: !linked }),
      },
      { label: "Close the active chart", icon: "close", run: () => press("close_chart") },
    );
  }
  items.push({ label: "Set-ups…", icon: "star", run: () => openDialog({ name: "setups" }) });
  return (
    <Menu label="Layout and set-ups" items={items}>
      <Icon name={LAYOUTS[charts - 1]?.[0] ?? "one_chart"} />
      {linked && <Icon name="link" size={14} />}
    </Menu>
  );
}
