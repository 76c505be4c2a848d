import "./app.css";
import { AlertDialog } from "./alerts/AlertDialog";
import { DeliveryProblem } from "./alerts/Delivery";
import { FiredAlerts } from "./alerts/FiredAlerts";
import { ChartArea } from "./ChartArea";
import { CommandLine } from "./command/CommandLine";
import { Toasts } from "./controls/Toasts";
import { Announcer, Conversation, LatestTurn } from "./conversation/Conversation";
import { DropZone } from "./files/DropZone";
import { FilesDialog } from "./files/FilesDialog";
import { FormulaDialog } from "./formulas/FormulaDialog";
import { HelpDialog } from "./help/HelpDialog";
import { HistoryCard } from "./history/HistoryCard";
import { Icon } from "./Icon";
import { IndicatorSettings } from "./indicators/IndicatorSettings";
import { IndicatorsDialog } from "./indicators/IndicatorsDialog";
import { SetupsDialog } from "./layouts/SetupsDialog";
import { ListDialog, RenameDialog } from "./lists/ListDialog";
import { Lists, PhoneTabs } from "./lists/Lists";
import { NotesDialog } from "./notes/NotesDialog";
import { dialog, panelOpen, phone, phonePanel, shownList } from "./panels";
import { ReplayBar } from "./replay/ReplayBar";
import { ReplayDialog } from "./replay/ReplayDialog";
import { ScanDialog } from "./scans/ScanDialog";
import { ScanPanel } from "./scans/ScanPanel";
import { screen } from "./scans/scan";
import { Announcements } from "./session/Announcements";
import { Outage } from "./session/Outage";
import { Progress } from "./session/Progress";
import { Header } from "./topbar/Header";
import { SymbolSearch } from "./topbar/SymbolSearch";
import { Toolbar } from "./topbar/Toolbar";

export function App() {
  const { list, conversation, scan } = sideParts();
  const side = list || conversation || scan;
  return (
    <div class={side ? "app with-side" : "app"}>
      <Header />
      <Outage />
      <DeliveryProblem />
      <main>
        <Toolbar />
        <ReplayBar />
        <div class="workbench">
          <div class="stage">
            <ChartArea />
            <div class="notices">
              <FiredAlerts />
              <Announcements />
              <Toasts />
              <Progress />
              {!conversation && !phone.value && <LatestTurn />}
            </div>
          </div>
          {!phone.value && screen.value && <ScanPanel screen={screen.value} />}
        </div>
      </main>
      {side && (
        <aside>
          {list && <Lists shown={list} />}
          {conversation && <Conversation />}
          {scan && <ScanPanel screen={scan} />}
        </aside>
      )}
      <footer>
        {!conversation && phone.value && <LatestTurn key={phonePanel.value} />}
        <CommandLine />
      </footer>
      {phone.value && <PhoneTabs />}
      <Dialogs />
      <DropZone />
      <Announcer />
    </div>
  );
}

function sideParts() {
  if (!phone.value) return { list: panelOpen.value && shownList.value, conversation: panelOpen.value };
  return {
    list: phonePanel.value !== "conversation" && phonePanel.value !== "scan" && phonePanel.value,
    scan: phonePanel.value === "scan" && screen.value,
    conversation: phonePanel.value === "conversation",
  };
}

function Dialogs() {
  const open = dialog.value;
  switch (open?.name) {
    case undefined:
      return null;
    case "search":
      return <SymbolSearch purpose={open.purpose} />;
    case "indicators":
      return <IndicatorsDialog />;
    case "indicator":
      return <IndicatorSettings subject={open.subject} />;
    case "alert":
      return <AlertDialog start={open.start} />;
    case "formula":
      return <FormulaDialog start={open.start} />;
    case "scan":
      return <ScanDialog start={open.start} />;
    case "list":
      return <ListDialog {...open} />;
    case "rename":
      return <RenameDialog list={open.list} />;
    case "files":
      return <FilesDialog dropped={open.dropped} />;
    case "history":
      return <HistoryCard call={open.call} large />;
    case "setups":
      return <SetupsDialog />;
    case "notes":
      return <NotesDialog {...open} />;
    case "replay":
      return <ReplayDialog />;
    case "help":
      return <HelpDialog />;
  }
}

export function BadSession() {
  return (
    <main class="empty whole-page">
      <Icon name="warning" size={28} />
      <h2>That is not a session's name</h2>
      <p>A name is 1 to 128 letters, digits, dashes and underscores.</p>
      <a href="/">Open the main session</a>
    </main>
  );
}
