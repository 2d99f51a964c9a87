import * as vscode from "vscode";
import { inLabel, inNotification } from "../plain-text";
import type { Studio } from "../studio";
import { findSubject } from "../subject";

/** A key is stored under its endpoint and not under an agent's name, which a repository can point anywhere. */
const secretName = (endpoint: string): string => `apiKey ${endpoint}`;

export const storedKey = (secrets: vscode.SecretStorage, endpoint: string): Thenable<string | undefined> =>
  secrets.get(secretName(endpoint));

/** "SecBench: Set API Key". */
export async function setApiKey(studio: Studio, given?: string): Promise<void> {
  const { secrets } = studio.context;
  const endpoint = given ?? (await pickEndpoint(studio));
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

/** Of the workspace, and of the file at hand, which like the example may lie outside it. */
async function pickEndpoint(studio: Studio): Promise<string | undefined> {
  const places = [(await findSubject(studio))?.uri, studio.session.state?.overlay, undefined];
  const lists = places.map((uri) => studio.server.request("secbench/agents", { uri: uri?.toString() }));
  const agents = (await Promise.all(lists)).flat();
  const endpoints = new Set(agents.flatMap((agent) => (agent.kind === "openai" && agent.endpoint) || []));
  if (endpoints.size === 0)
    throw new Error('No endpoint needs a key. Add an "openai" agent to secbench.config.json first.');
  const items = [...endpoints].map((endpoint) => ({ endpoint, label: inLabel(endpoint) }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "The endpoint that the key is for" }))?.endpoint;
}
