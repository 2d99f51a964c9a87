import * as vscode from "vscode";
import { inLabel, inNotification } from "../plain-text";
import type { Server } from "../server";

/** A key is stored under its endpoint and not under an agent's name, which a repository can point anywhere. */
const secretName = (endpoint: string): string => `apiKey ${endpoint}`;

export const storedKey = (secrets: vscode.SecretStorage, endpoint: string): Thenable<string | undefined> =>
  secrets.get(secretName(endpoint));

/** "SecBench: Set API Key". */
export async function setApiKey(server: Server, secrets: vscode.SecretStorage, given?: string): Promise<void> {
  const endpoint = given ?? (await pickEndpoint(server));
  if (!endpoint) return;
  const key = await vscode.window.showInputBox({
    title: `API key for ${endpoint}`,
    prompt: "Kept in the editor's secret storage, and sent to this endpoint only. Leave it empty to remove the key",
    password: true,
    ignoreFocusOut: true,
  });
  if (key === undefined) return;
  await (key.trim() ? secrets.store(secretName(endpoint), key.trim()) : secrets.delete(secretName(endpoint)));
  void vscode.window.showInformationMessage(
    inNotification(`${key.trim() ? "Stored" : "Removed"} the key for ${endpoint}.`),
  );
}

async function pickEndpoint(server: Server): Promise<string | undefined> {
  const agents = await server.request("secbench/agents", {});
  const endpoints = new Set(agents.flatMap((agent) => (agent.kind === "openai" && agent.endpoint) || []));
  if (endpoints.size === 0)
    throw new Error('No endpoint needs a key. Add an "openai" agent to secbench.config.json first.');
  const items = [...endpoints].map((endpoint) => ({ endpoint, label: inLabel(endpoint) }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "The endpoint that the key is for" }))?.endpoint;
}
