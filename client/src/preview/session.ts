import * as vscode from "vscode";
import type { Preview, RunView, Versions } from "../../../server/src/protocol/types";
import { messageOf } from "../commands";
import { findDocument, sameUri } from "../documents";
import type { Server } from "../server";
import { playing } from "../settings";
import type { PreviewState } from "./state";

/** An answer usually comes sooner than this, so typing does not make the preview blink. */
const PATIENCE_MS = 100;

/**
 * The one evaluation on show, kept in step with its files. Local agents are replayed on every edit. Runs that cost
 * something are only kept: their fingerprint says whether they still hold.
 */
export class PreviewSession implements vscode.Disposable {
  private current?: PreviewState;
  private replayed: string[] = [];
  private compared: string[] = [];
  /** Overlay → agent → run. */
  private readonly kept = new Map<string, Map<string, RunView>>();
  private refreshing?: Promise<void>;
  private dirty = false;
  private patience?: NodeJS.Timeout;
  private readonly changed = new vscode.EventEmitter<PreviewState | undefined>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.toString() in (this.current?.versions ?? {})) this.expectAnswer();
      }),
      vscode.workspace.onDidRenameFiles(({ files }) => files.forEach((file) => this.follow(file.oldUri, file.newUri))),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document.isUntitled && this.isOn(document.uri)) this.clear();
      }),
    );
  }

  get state(): PreviewState | undefined {
    return this.current;
  }

  /** Shows `agent` on `overlay`. Unless it is `local`, its run is one that was or will be given to `keep`. */
  async show(overlay: vscode.Uri, agent: string, { local }: { local: boolean }): Promise<PreviewState | undefined> {
    const before = this.isOn(overlay) ? this.current : undefined;
    this.current = { versions: {}, runs: [], behind: true, ...before, overlay, agent };
    this.replayed = local ? [agent] : [];
    await this.refresh();
    return this.isOn(overlay) ? this.current : undefined;
  }

  /** Draws another of the runs at hand. */
  async focus(agent: string): Promise<void> {
    if (!this.current) return;
    const { overlay } = this.current;
    await this.show(overlay, agent, { local: !this.kept.get(overlay.toString())?.has(agent) });
  }

  /** Replays these local agents beside the one on show. */
  async compareWith(agents: string[]): Promise<void> {
    this.compared = agents;
    await this.refresh();
  }

  keep(overlay: vscode.Uri, run: RunView): void {
    const runs = this.kept.get(overlay.toString()) ?? new Map<string, RunView>();
    this.kept.set(overlay.toString(), runs.set(run.agent.id, run));
    if (this.current && this.isOn(overlay)) this.publish(this.current);
  }

  isPlaying(overlay: vscode.Uri, agent: string): boolean {
    const run = this.kept.get(overlay.toString())?.get(agent);
    return run !== undefined && !run.verdict;
  }

  clear(): void {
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

  private follow(from: vscode.Uri, to: vscode.Uri): void {
    if (!this.current || !`${this.current.overlay.toString()}/`.startsWith(`${from.toString()}/`)) return;
    const { overlay } = this.current;
    const moved = to.with({ path: to.path + overlay.path.slice(from.path.length) });
    this.kept.set(moved.toString(), this.kept.get(overlay.toString()) ?? new Map<string, RunView>());
    this.current = { ...this.current, overlay: moved };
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
    this.publish({ ...this.current, refusal: undefined, behind: false, ...onlyIfStaged(preview) });
  }

  private async ask(overlay: vscode.Uri): Promise<Preview> {
    const agents = [...new Set([...this.compared, ...this.replayed])];
    const runs = this.kept.get(overlay.toString()) ?? new Map<string, RunView>();
    const sent = new Map(runs);
    const kept = Array.from(sent.values(), ({ agent, fingerprint, recording }) => ({ agent, fingerprint, recording }));
    try {
      const preview = await this.server.request("secbench/preview", { ...playing(overlay), agents, kept });
      for (const run of "rejudged" in preview ? preview.rejudged : []) {
        // The agent may have started to play again meanwhile.
        if (runs.get(run.agent.id) === sent.get(run.agent.id)) runs.set(run.agent.id, run);
      }
      return preview;
    } catch (error) {
      return { versions: {}, refusal: { message: messageOf(error) } };
    }
  }

  private publish(state: PreviewState): void {
    const kept = this.kept.get(state.overlay.toString()) ?? new Map<string, RunView>();
    this.current = { ...state, runs: [...kept.values(), ...state.runs.filter((run) => !kept.has(run.agent.id))] };
    this.changed.fire(this.current);
  }
}

/** A refusal's versions say nothing about the earlier stage that stays on show. */
const onlyIfStaged = (preview: Preview) => ("refusal" in preview ? { refusal: preview.refusal } : preview);

const matchesEditors = (versions: Versions): boolean =>
  Object.entries(versions).every(([uri, version]) => (findDocument(uri)?.version ?? version) === version);
