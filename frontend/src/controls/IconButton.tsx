import type { ComponentProps } from "preact";
import { Icon, type IconName } from "../Icon";

interface Props
  extends Pick<
    ComponentProps<"button">,
    "onClick" | "disabled" | "aria-pressed" | "aria-hidden" | "tabIndex"
  > {
  icon: IconName;
  label: string;
  shortcut?: string;
  small?: boolean;
}

export function IconButton({ icon, label, shortcut, small, ...rest }: Props) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" class={`icon-button ${icon}-button`} aria-label={label} title={title} {...rest}>
      <Icon name={icon} size={small ? 15 : 18} />
    </button>
  );
}
