import * as vscode from "vscode";
import type { Preview, RunView, Versions } from "../../../server/src/protocol/types";
import { messageOf } from "../commands";
import { afterRename, findDocument, sameUri } from "../documents";
import type { Server } from "../server";
import { playing } from "../settings";
import { RunShelf } from "./kept-runs";
import type { PreviewState } from "./state";

/** An answer usually comes sooner than this, so typing does not make the preview blink. */
const PATIENCE_MS = 100;

/**
 * The one evaluation on show, kept in step with its files. Local agents are replayed on every edit. Runs that cost
 * something are only kept: the server says whether they still hold.
 */
export class PreviewSession implements vscode.Disposable {
  private current?: PreviewState;
  /** The agent on show, if it is a local one. */
  private replayed?: string;
  /** The local agents of the timeline, while that is open. */
  private compared?: Set<string>;
  private localRuns: RunView[] = [];
  private refreshing?: Promise<void>;
  private dirty = false;
  private patience?: NodeJS.Timeout;
  private readonly changed = new vscode.EventEmitter<PreviewState | undefined>();
  private readonly subscriptions: vscode.Disposable;

  readonly shelf = new RunShelf();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.toString() in (this.current?.versions ?? {})) this.expectAnswer();
      }),
      vscode.workspace.onDidRenameFiles((rename) => this.follow(rename)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document.isUntitled && this.isOn(document.uri)) this.clear();
      }),
    );
  }

  get state(): PreviewState | undefined {
    return this.current;
  }

  /** Shows `agent` on `overlay`. Unless it is `local`, its run is one that is or will be on the shelf. */
  async show(overlay: vscode.Uri, agent: string, { local }: { local: boolean }): Promise<PreviewState | undefined> {
    const before = this.isOn(overlay) ? this.current : undefined;
    if (!before) this.localRuns = [];
    this.current = { versions: {}, runs: [], behind: true, ...before, overlay, agent };
    this.replayed = local ? agent : undefined;
    if (local) this.compared?.add(agent);
    await this.refresh();
    return this.isOn(overlay) ? this.current : undefined;
  }

  /** Draws another of the runs at hand. */
  async focus(agent: string): Promise<void> {
    if (!this.current) return;
    const { overlay } = this.current;
    await this.show(overlay, agent, { local: !this.shelf.of(overlay).all.some((run) => run.agent.id === agent) });
  }

  /** Takes one of several runs away, and stops it if it is under way. */
  async remove(agent: string): Promise<void> {
    const other = this.current?.runs.find((run) => run.agent.id !== agent);
    if (!this.current || !other) return;
    this.shelf.of(this.current.overlay).remove(agent);
    this.compared?.delete(agent);
    await this.focus(this.current.agent === agent ? other.agent.id : this.current.agent);
  }

  /** Replays these local agents beside the one on show, and has the pictures drawn. Returns those that it did until now. */
  compareWith(agents: string[] | undefined): string[] | undefined {
    const before = this.compared && [...this.compared];
    this.compared = agents && new Set([...agents, ...(this.replayed === undefined ? [] : [this.replayed])]);
    void this.refresh();
    return before;
  }

  /** Draws what has changed on the shelf. A run that has ended is checked too, as its setup may have changed meanwhile. */
  showShelf({ hasEnded }: { hasEnded: boolean }): void {
    if (this.current) this.publish(this.current);
    if (hasEnded) void this.refresh();
  }

  clear(): void {
    if (this.current) this.shelf.stopPlays(this.current.overlay);
    this.current = undefined;
    this.changed.fire(undefined);
  }

  dispose(): void {
    clearTimeout(this.patience);
    this.subscriptions.dispose();
  }

  private isOn(overlay: vscode.Uri): boolean {
    return this.current !== undefined && sameUri(this.current.overlay, overlay);
  }

  private follow(rename: vscode.FileRenameEvent): void {
    this.shelf.follow(rename);
    this.current &&= { ...this.current, overlay: afterRename(this.current.overlay, rename) };
    void this.refresh();
  }

  private expectAnswer(): void {
    this.patience ??= setTimeout(() => {
      if (this.current) this.publish({ ...this.current, behind: true });
    }, PATIENCE_MS);
  }

  /** One request is in flight at a time; edits made meanwhile share the next one. */
  private refresh(): Promise<void> {
    if (!this.current) return Promise.resolve();
    this.dirty = true;
    this.expectAnswer();
    return (this.refreshing ??= this.catchUp());
  }

  private async catchUp(): Promise<void> {
    let preview: Preview | undefined;
    while (this.current && this.dirty) {
      this.dirty = false;
      preview = await this.ask(this.current.overlay);
    }
    this.refreshing = undefined;
    // An answer for other versions is followed by a change notification, so the preview stays behind until then.
    if (this.current && preview && !matchesEditors(preview.versions)) return;
    clearTimeout(this.patience);
    this.patience = undefined;
    if (!this.current || !preview) return;
    // A refusal's versions say nothing about the earlier stage that stays on show.
    const answer =
      "refusal" in preview ? { refusal: preview.refusal } : { stage: preview.stage, versions: preview.versions };
    if ("runs" in preview) this.localRuns = preview.runs;
    this.publish({ ...this.current, refusal: undefined, behind: false, ...answer });
  }

  private async ask(overlay: vscode.Uri): Promise<Preview> {
    const agents = [...(this.compared ?? (this.replayed === undefined ? [] : [this.replayed]))];
    const { kept, accept } = this.shelf.of(overlay).review();
    try {
      const withPictures = this.compared !== undefined;
      const preview = await this.server.request("secbench/preview", {
        ...playing(overlay),
        agents,
        kept,
        withPictures,
      });
      if ("stage" in preview) accept(preview.rejudged, preview.outdated);
      return preview;
    } catch (error) {
      return { versions: {}, refusal: { message: messageOf(error) } };
    }
  }

  private publish(state: PreviewState): void {
    this.current = { ...state, runs: [...this.shelf.of(state.overlay).all, ...this.localRuns] };
    this.changed.fire(this.current);
  }
}

const matchesEditors = (versions: Versions): boolean =>
  Object.entries(versions).every(([uri, version]) => (findDocument(uri)?.version ?? version) === version);
