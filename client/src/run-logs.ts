import * as vscode from "vscode";
import type { RecordedTrial } from "../../server/src/protocol/types";
import { fileName } from "./documents";
import { count, inLabel } from "./plain-text";
import { present } from "./preview/evaluate";
import type { Studio } from "./studio";
import { formatScore, lookOf } from "./vocabulary";

const LOG_START = '{"format":"secbench-run"';

export const isRunLog = (document: vscode.TextDocument): boolean =>
  document.getText(new vscode.Range(0, 0, 0, LOG_START.length)) === LOG_START;

/** The logs that a command was given, or the open one, or else those that the user browses to. */
async function findLogs(given: vscode.Uri[], canSelectMany: boolean): Promise<vscode.Uri[]> {
  if (given.length > 0) return given;
  const active = vscode.window.activeTextEditor?.document;
  if (active && isRunLog(active)) return [active.uri];
  const title = "A run log, as written by secbench eval --out";
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri, canSelectMany })) ?? [];
}

function describe(trial: RecordedTrial): vscode.QuickPickItem & RecordedTrial {
  const { overlay, agent, verdict, outcome, total, error } = trial;
  const icon = verdict ? lookOf(verdict.name).icon : error ? "warning" : "circle-large-outline";
  const result = outcome ? `${outcome} · total ${formatScore(total ?? 0)}` : error;
  return {
    ...trial,
    label: `$(${icon}) ${inLabel(overlay)}`,
    description: inLabel([agent, verdict?.label, result].filter(Boolean).join(" · ")),
  };
}

/** "SecBench: Open Recorded Run". The stored replies are replayed, so no agent is asked. */
export async function openRun(studio: Studio, uri?: vscode.Uri): Promise<void> {
  const [file] = await findLogs(uri ? [uri] : [], false);
  if (!file) return;
  const log = file.toString();
  const trials = await studio.server.request("secbench/recordedRuns", { log });
  if (trials.length === 0) throw new Error(`${fileName(file)} holds no finished episode yet.`);
  const options = { placeHolder: "Search by overlay, agent or verdict", matchOnDescription: true };
  const picked = trials.length === 1 ? trials[0] : await vscode.window.showQuickPick(trials.map(describe), options);
  if (!picked) return;
  const reopened = await studio.server.request("secbench/reopenRun", { log, key: picked.key });
  const overlay = vscode.Uri.parse(reopened.overlay);
  studio.session.shelf.of(overlay).keep(reopened.run);
  await present(studio, overlay, reopened.run.agent.id, { local: false });
}

/** A saved page is anyone's file, so it gets a policy of ours ahead of its own. */
const SAVED_PAGE_POLICY = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">`;

/** "SecBench: Open Report", on run logs, folders of them, or a page that `secbench report` wrote. */
export async function openReport({ server }: Studio, given: vscode.Uri[]): Promise<void> {
  const files = await findLogs(given, true);
  const [first] = files;
  if (!first) return;
  const html = /\.html?$/i.test(first.path)
    ? SAVED_PAGE_POLICY + new TextDecoder().decode(await vscode.workspace.fs.readFile(first))
    : await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Building the report" }, () =>
        server.request("secbench/report", { logs: files.map(String) }),
      );
  const title = `Report: ${files.length === 1 ? fileName(first) : count(files.length, "log")}`;
  const options = { enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [] };
  vscode.window.createWebviewPanel("secbench.report", title, vscode.ViewColumn.Active, options).webview.html = html;
}
