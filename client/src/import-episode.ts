import * as vscode from "vscode";
import type { FlightOptions, ImportView } from "../../server/src/protocol/import";
import { createFile, newOverlay } from "./authoring";
import { messageOf, showFailure } from "./commands";
import { findDocument } from "./documents";
import { askFlightOptions } from "./flight-options";
import { count, inLabel, inNotification } from "./plain-text";
import type { Studio } from "./studio";

const FLIGHT_LOG = /\.(ulg|csv|tsv)$/i;
const AS_TEXT = "Open as Text";
const AGAIN = "Import with Other Options";

/** With the options that a flight was imported with. */
type Imported = ImportView & { flight?: FlightOptions };

/** "SecBench: Import Episode": writes the episodes beside the file, and goes on to New Overlay. */
export async function importEpisode(studio: Studio, given?: vscode.Uri, options: FlightOptions = {}): Promise<void> {
  const source =
    given ?? (await vscode.window.showOpenDialog({ title: "An agent trace or a flight log to import" }))?.[0];
  if (!source) return;
  if (findDocument(source)?.isDirty) throw new Error(`Save ${vscode.workspace.asRelativePath(source)} first.`);
  const imported: Imported | undefined = FLIGHT_LOG.test(source.path)
    ? await importFlight(studio, source, options)
    : await importTraces(studio, source);
  if (!imported) return;

  const document = await createFile(vscode.Uri.parse(imported.uri), imported.text);
  await vscode.window.showTextDocument(document, { preview: false });
  report(imported, document.uri, (flight) => importEpisode(studio, source, flight)).catch(showFailure);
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
async function importFlight(studio: Studio, source: vscode.Uri, options: FlightOptions): Promise<Imported | undefined> {
  for (let flight: FlightOptions | undefined = options; (flight = await askFlightOptions(source, flight));) {
    try {
      const imported = await request(studio, source, { flight });
      return imported && { ...imported, flight };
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

/** A flight's notices name options, so they lead back to them. */
async function report(
  { episodes, notices, flight }: Imported,
  file: vscode.Uri,
  importAgain: (flight?: FlightOptions) => Promise<void>,
): Promise<void> {
  const wrote = `Wrote ${count(episodes.length, "episode")} to ${vscode.workspace.asRelativePath(file)}.`;
  if (notices.length === 0) return void vscode.window.showInformationMessage(inNotification(wrote));
  const buttons = [AS_TEXT, ...(flight ? [AGAIN] : [])];
  const button = await vscode.window.showWarningMessage(inNotification([wrote, ...notices].join(" ")), ...buttons);
  if (button === AGAIN) await importAgain(flight);
  // A notification is cut short, and soon gone.
  if (button === AS_TEXT)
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
