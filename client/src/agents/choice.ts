import * as vscode from "vscode";
import type { AgentInfo, LocalAgent } from "../../../server/src/protocol/types";
import { inLabel } from "../plain-text";
import type { Server } from "../server";
import { settings } from "../settings";
import { editorModels } from "./editor-models";

const KEY = "agent";

const HEADINGS: Record<AgentInfo["kind"], string> = {
  builtin: "Built in",
  script: "Scripts",
  openai: "Model endpoints",
  command: "Commands",
  mcp: "MCP agents",
  editorModel: "Language models of the editor",
};

export const isLocal = (agent: AgentInfo): agent is LocalAgent => agent.kind === "builtin" || agent.kind === "script";

/**
 * The agent that evaluations use. The choice is kept in the workspace's private state, not in its settings, so that
 * a repository cannot pick an endpoint or a command on the user's behalf.
 */
export class AgentPick implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly setting = vscode.workspace.onDidChangeConfiguration(async (event) => {
    if (event.affectsConfiguration("secbench.defaultAgent")) await this.choose(undefined);
  });

  readonly onDidChange = this.changed.event;

  constructor(private readonly memento: vscode.Memento) {}

  get chosen(): AgentInfo {
    return this.memento.get<AgentInfo>(KEY) ?? defaultAgent();
  }

  /** For previews that the user did not expressly ask an agent for. */
  get free(): LocalAgent {
    const { chosen } = this;
    return isLocal(chosen) ? chosen : defaultAgent();
  }

  async choose(agent: AgentInfo | undefined): Promise<void> {
    await this.memento.update(KEY, agent);
    this.changed.fire();
  }

  dispose(): void {
    this.setting.dispose();
  }
}

function defaultAgent(): LocalAgent {
  const id = settings().get("defaultAgent", "baseline");
  return { kind: "builtin", id, label: id, description: "" };
}

export async function availableAgents(server: Server, uri: vscode.Uri | undefined): Promise<AgentInfo[]> {
  const lists = await Promise.all([server.request("secbench/agents", { uri: uri?.toString() }), editorModels()]);
  return lists.flat();
}

export async function pickAgent(agents: AgentInfo[], chosen: AgentInfo): Promise<AgentInfo | undefined> {
  const note = (agent: AgentInfo) => {
    if (!isLocal(agent) && !vscode.workspace.isTrusted) return "$(lock) needs a trusted workspace";
    return agent.id === chosen.id ? "$(check) in use" : undefined;
  };
  const items = Object.entries(HEADINGS).flatMap(([kind, label]): (vscode.QuickPickItem & { agent?: AgentInfo })[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...agents
      .filter((agent) => agent.kind === kind)
      .map((agent) => ({
        agent,
        label: inLabel(agent.label),
        description: note(agent),
        detail: inLabel(agent.description),
      })),
  ]);
  const placeHolder = "The agent to evaluate. Add endpoints and commands in secbench.config.json";
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.agent;
}
