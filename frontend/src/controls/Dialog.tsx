import "./dialog.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeDialog } from "../panels";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  size?: "narrow" | "wide";
  children: ComponentChildren;
}

/** A modal dialog. The browser keeps the focus inside it, and hands it back afterwards. */
export function Dialog({ title, size, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={`dialog ${size ?? ""}`}
      aria-label={title}
      onCancel={closeDialog}
      // The second click of two on the button that opened it lands on the backdrop.
      onMouseDown={({ target, detail }) => target === element.current && detail < 2 && closeDialog()}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}
