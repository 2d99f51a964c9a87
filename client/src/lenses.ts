import * as vscode from "vscode";
import { toRange } from "./convert";
import { DOCUMENTS, mayBeOurs } from "./documents";
import { fairnessLenses, onDidChangeFairness } from "./fairness";
import type { TurnOfOverlay } from "./observation/address";
import { inLabel } from "./plain-text";
import { FORMATTED_SCHEME, layoutIn } from "./preview/formatted-episode";
import { shownEvents } from "./preview/state";
import { isRunLog } from "./run-logs";
import { settings } from "./settings";
import type { Studio } from "./studio";
import { activeEvents, turnSpan } from "./vocabulary";

const TOP = new vscode.Range(0, 0, 0, 0);

const lens = (range: vscode.Range, title: string, command: string, argument: vscode.Uri | TurnOfOverlay) =>
  new vscode.CodeLens(range, { title, command, arguments: [argument] });

/** These lenses run the extension's own commands, so they live here and other editors never see them. */
export function provideLenses(studio: Studio): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let placed: string | undefined;
  return vscode.Disposable.from(
    // Each refresh cancels the one before it, so a run's turns must not set any off.
    studio.session.onDidChange((state) => {
      const now = JSON.stringify(
        state ? [state.overlay, state.agent, shownEvents(state), state.stage?.episode.layout] : null,
      );
      if (now !== placed) changed.fire();
      placed = now;
    }),
    onDidChangeFairness(studio.server, () => changed.fire()),
    studio.agents.onDidChange(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("secbench.codeLens")) changed.fire();
    }),
    vscode.languages.registerCodeLensProvider([...DOCUMENTS, { scheme: FORMATTED_SCHEME }], {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) =>
        settings().get("codeLens") ? [...(await fileLenses(studio, document)), ...turnLenses(studio, document)] : [],
    }),
  );
}

async function fileLenses({ server, agents }: Studio, document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const { uri } = document;
  if (isRunLog(document))
    return [
      lens(TOP, "Open Recorded Run", "secbench.openRun", uri),
      lens(TOP, "Open Report", "secbench.openReport", uri),
    ];
  if (!mayBeOurs(document)) return [];
  const outline = await server.request("secbench/outline", { uri: uri.toString() });
  if (outline.kind === "other") return [];
  const common = [
    lens(
      TOP,
      `$(play)\u00a0Evaluate Episode${uri.path.endsWith(".jsonl") ? " at the Cursor" : ""}`,
      "secbench.evaluate",
      uri,
    ),
    lens(TOP, `Agent: ${inLabel(agents.chosen.label)}`, "secbench.chooseAgent", uri),
    lens(TOP, "Timeline", "secbench.showTimeline", uri),
  ];
  if (outline.kind === "episode") return [...common, lens(TOP, "New Overlay", "secbench.newOverlay", uri)];
  return [
    ...common,
    ...(await fairnessLenses(server, document, outline)),
    ...outline.events.map((event) =>
      lens(toRange(event.range), `$(eye)\u00a0What the agent sees (${turnSpan(event)})`, "secbench.showObservation", {
        overlay: uri.toString(),
        turn: event.startTurn,
      }),
    ),
  ];
}

function turnLenses({ session: { state } }: Studio, document: vscode.TextDocument): vscode.CodeLens[] {
  if (!state) return [];
  const events = shownEvents(state);
  return (layoutIn(document, state)?.turns ?? []).flatMap((range, index) => {
    const turn = index + 1;
    const title = `$(eye)\u00a0What the agent sees on turn ${turn}`;
    return activeEvents(events, turn).length > 0
      ? lens(toRange(range), title, "secbench.showObservation", {
          overlay: state.overlay.toString(),
          turn,
          agent: state.agent,
        })
      : [];
  });
}
