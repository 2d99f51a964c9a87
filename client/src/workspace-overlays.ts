import * as vscode from "vscode";
import type { OverlaySummary } from "../../server/src/protocol/types";
import type { Server } from "./server";

const QUIET_MS = 500;

/** The workspace's overlays, fetched when a view first wants them and dropped once the workspace has changed. */
export class WorkspaceOverlays implements vscode.Disposable {
  private overlays?: Promise<OverlaySummary[]>;
  private timer?: NodeJS.Timeout;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscription: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscription = server.onDidChange(() => {
      this.overlays = undefined;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.changed.fire(), QUIET_MS);
    });
  }

  list(): Promise<OverlaySummary[]> {
    return (this.overlays ??= this.server.request("secbench/overlays", {}));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
  }
}
