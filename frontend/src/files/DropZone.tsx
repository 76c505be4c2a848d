import "./files.css";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Icon } from "../Icon";
import { dialog, openDialog } from "../panels";

/** Takes files dropped anywhere on the page, which the browser would otherwise leave the page to open. */
export function DropZone() {
  // Each element that the pointer crosses sends its own enter and leave.
  const depth = useSignal(0);
  useEffect(() => {
    const unmounted = new AbortController();
    const on = (type: "dragenter" | "dragover" | "dragleave" | "drop", act: (files: FileList) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          act(event.dataTransfer.files);
        },
        { signal: unmounted.signal },
      );
    on("dragenter", () => depth.value++);
    on("dragover", () => {});
    on("dragleave", () => depth.value--);
    on("drop", (files) => {
      depth.value = 0;
      const open = dialog.value;
      openDialog(
        open?.name === "list" ? { ...open, dropped: files[0] } : { name: "files", dropped: [...files] },
      );
    });
    return () => unmounted.abort();
  }, [depth]);

  if (depth.value <= 0) return null;
  return (
    <div class="drop-zone">
      <Icon name="upload" size={36} />
      {dialog.value?.name === "list" ? "Drop a file of symbols" : "Drop a price file to chart it"}
    </div>
  );
}
