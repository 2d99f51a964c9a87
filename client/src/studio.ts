import type * as vscode from "vscode";
import type { AgentPick } from "./agents/choice";
import type { PreviewSession } from "./preview/session";
import type { Server } from "./server";

/** What the extension's features share. */
export interface Studio {
  context: vscode.ExtensionContext;
  server: Server;
  session: PreviewSession;
  agents: AgentPick;
}
