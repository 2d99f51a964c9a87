import { messageOf } from "../base/errors";
import { finishInSlices } from "../base/steps";
import { lint } from "../features/lint";
import { NOT_TEXT } from "../io/files";
import { isJsonLines } from "../io/paths";
import { parseDocument } from "../json/document";
import { hasOverlayName } from "../model/file-kind";
import { unreadableFinding } from "../project/check-file";
import { checkLines } from "../project/check-lines";
import { byPosition, locateFindings, type Diagnostic, type FileDiagnostics } from "../rules/diagnostic";
import { toDiagnostic } from "./convert";
import type { FileChange, Session } from "./session";

/** Files that are not open are rechecked only once typing pauses. */
const CLOSED_FILES_DELAY_MS = 300;

/** Pushes findings, which every client understands: for open documents as they are typed, and for files that a lint has listed. */
export class DiagnosticsPublisher {
  private readonly published = new Map<string, string>();
  private readonly pending = new Set<string>();
  private readonly running = new Set<string>();
  /** Files whose findings stay in the editor while they are closed. */
  private kept = new Set<string>();
  private keptTimer: NodeJS.Timeout | undefined;
  private keptRefresh: AbortController | undefined;

  constructor(private readonly session: Session) {
    session.onDidChange((change) => this.onChange(change));
    session.documents.onDidClose(({ document: { uri } }) => {
      if (!this.kept.has(session.fileOf(uri))) this.send(uri, []);
    });
  }

  /** Shows a lint's findings in place of the last one's, and keeps them current. */
  publishReports(reports: readonly FileDiagnostics[]): void {
    const listed = new Set(reports.map(({ file }) => file));
    const cleared = [...this.kept].filter((file) => !listed.has(file)).map((file) => ({ file, diagnostics: [] }));
    this.kept = listed;
    for (const { file, diagnostics } of [...cleared, ...reports]) {
      if (!this.session.documentOf(file)) this.send(this.session.uriOf(file), diagnostics);
    }
  }

  private onChange({ file }: FileChange): void {
    const { session } = this;
    const own = file === undefined ? undefined : session.documentOf(file)?.uri;
    // Nothing depends on an overlay.
    const isSelfContained = file !== undefined && hasOverlayName(file);
    for (const uri of [...(own ? [own] : []), ...(isSelfContained ? [] : session.openUris)]) this.schedule(uri);

    if (this.kept.size === 0 || (isSelfContained && (own || !this.kept.has(file)))) return;
    clearTimeout(this.keptTimer);
    this.keptRefresh?.abort();
    this.keptTimer = setTimeout(() => void this.refreshKept(), CLOSED_FILES_DELAY_MS).unref();
  }

  /** Edits that arrive together are checked once, and a slow document holds up no other. */
  private schedule(uri: string): void {
    this.pending.add(uri);
    if (this.running.has(uri)) return;
    this.running.add(uri);
    setImmediate(() => void this.drain(uri));
  }

  private async drain(uri: string): Promise<void> {
    const { documents, connection } = this.session;
    while (this.pending.delete(uri)) {
      try {
        const diagnostics = await this.diagnose(uri);
        const document = documents.get(uri);
        if (document && !this.pending.has(uri)) this.send(uri, diagnostics, document.version);
      } catch (error) {
        connection.window.showErrorMessage(`SecBench could not check ${uri}: ${messageOf(error)}`);
      }
    }
    this.running.delete(uri);
  }

  /** Undefined for a document that is none of ours. */
  private async diagnose(uri: string): Promise<Diagnostic[] | undefined> {
    const { session } = this;
    const file = session.fileOf(uri);
    const found = await (isJsonLines(file) ? finishInSlices(checkLines(session.workspace, file)) : this.checkJson(uri));
    // The editor decodes such a file for us, but the command line and CI would refuse it.
    if (!found || !session.isSavedInOtherEncoding(file)) return found;
    return [...locateFindings(parseDocument(""), [unreadableFinding(NOT_TEXT)]), ...found];
  }

  private async checkJson(uri: string): Promise<Diagnostic[] | undefined> {
    const { session } = this;
    const checked = await session.check(uri);
    if (!checked) return undefined;
    for (const { file: setupFile, document, findings } of checked.repository.setupFiles) {
      if (findings.length === 0) continue;
      this.kept.add(setupFile);
      if (!session.documentOf(setupFile))
        this.send(session.uriOf(setupFile), locateFindings(document, findings).sort(byPosition));
    }
    return locateFindings(checked.document, checked.findings).sort(byPosition);
  }

  private async refreshKept(): Promise<void> {
    const { workspace } = this.session;
    const { signal } = (this.keptRefresh = new AbortController());
    const files = [...this.kept].filter((file) => workspace.files.stat(file)?.kind === "file");
    try {
      this.publishReports(
        (await finishInSlices(lint(workspace, { files, named: new Set(), unreadable: [] }), signal)).reports,
      );
    } catch (error) {
      if (!signal.aborted)
        this.session.connection.window.showErrorMessage(`SecBench could not refresh its findings: ${messageOf(error)}`);
    }
  }

  private send(uri: string, found: readonly Diagnostic[] | undefined, version?: number): void {
    if (!found && !this.published.has(uri)) return;
    const diagnostics = (found ?? []).map(toDiagnostic);
    const state = JSON.stringify([version, diagnostics]);
    if (this.published.get(uri) === state) return;
    if (diagnostics.length === 0 && (version === undefined || !found)) this.published.delete(uri);
    else this.published.set(uri, state);
    void this.session.connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
