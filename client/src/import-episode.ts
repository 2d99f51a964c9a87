import * as vscode from "vscode";
import type { FlightOptions, ImportView } from "../../server/src/protocol/import";
import { createFile, newOverlay } from "./authoring";
import { messageOf } from "./commands";
import { findDocument } from "./documents";
import { askFlightOptions } from "./flight-options";
import { count, inLabel, inNotification } from "./plain-text";
import type { Studio } from "./studio";

const FLIGHT_LOG = /\.(ulg|csv|tsv)$/i;

/** "SecBench: Import Episode": writes the episodes beside the file, and goes on to New Overlay. */
export async function importEpisode(studio: Studio, given?: vscode.Uri): Promise<void> {
  const source =
    given ?? (await vscode.window.showOpenDialog({ title: "An agent trace or a flight log to import" }))?.[0];
  if (!source) return;
  if (findDocument(source)?.isDirty) throw new Error(`Save ${vscode.workspace.asRelativePath(source)} first.`);
  const imported = await (FLIGHT_LOG.test(source.path) ? importFlight : importTraces)(studio, source);
  if (!imported) return;

  const document = await createFile(vscode.Uri.parse(imported.uri), imported.text);
  await vscode.window.showTextDocument(document, { preview: false });
  void report(imported, document.uri);
  const line = await pickLine(imported);
  if (line === undefined) return;
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(line, 0, line, 0) });
  await newOverlay(studio, document.uri);
}

/** Undefined if the user cancels. */
function request(
  { server }: Studio,
  source: vscode.Uri,
  settings: { domain?: string; flight?: FlightOptions },
): Thenable<ImportView | undefined> {
  const title = inNotification(`Importing ${vscode.workspace.asRelativePath(source)}`);
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) =>
      server
        .request("secbench/importEpisode", { uri: source.toString(), ...settings }, token)
        .catch((error: unknown) => {
          if (!token.isCancellationRequested) throw error;
          return undefined;
        }),
  );
}

async function importTraces(studio: Studio, source: vscode.Uri): Promise<ImportView | undefined> {
  const domains = await studio.server.request("secbench/importDomains", { uri: source.toString() });
  if (domains.length < 2) return request(studio, source, {});
  const items = domains.map((domain) => ({ label: inLabel(domain), domain }));
  const picked = await vscode.window.showQuickPick(items, { title: "What kind of agent is this?" });
  return picked && request(studio, source, { domain: picked.domain });
}

/** A refusal leads back to the options, with what was entered, since one of them usually puts it right. */
async function importFlight(studio: Studio, source: vscode.Uri): Promise<ImportView | undefined> {
  for (let flight: FlightOptions | undefined = {}; (flight = await askFlightOptions(source, flight));) {
    try {
      return await request(studio, source, { flight });
    } catch (error) {
      const detail = messageOf(error);
      if (
        !(await vscode.window.showErrorMessage("The log was not imported.", { modal: true, detail }, "Change Options"))
      )
        break;
    }
  }
  return undefined;
}

async function report({ episodes, notices }: ImportView, file: vscode.Uri): Promise<void> {
  const wrote = `Wrote ${count(episodes.length, "episode")} to ${vscode.workspace.asRelativePath(file)}.`;
  if (notices.length === 0) return void vscode.window.showInformationMessage(inNotification(wrote));
  // A notification is cut short, and soon gone.
  if (await vscode.window.showWarningMessage(inNotification([wrote, ...notices].join(" ")), "Open as Text"))
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content: notices.join("\n\n"), language: "plaintext" }),
    );
}

async function pickLine({ episodes }: ImportView): Promise<number | undefined> {
  if (episodes.length === 1) return 0;
  const items = episodes.map(({ turns, request }, line) => ({
    label: `Episode ${line + 1}`,
    description: count(turns, "turn"),
    detail: inLabel(request),
    line,
  }));
  return (await vscode.window.showQuickPick(items, { title: "Which episode is the overlay for?", matchOnDetail: true }))
    ?.line;
}
