import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { AgentInfo, SweepPlan, SweepTarget } from "../../server/src/protocol/types";
import { isLocal } from "./agents/choice";
import { fileName } from "./documents";
import { count, inLabel, inNotification } from "./plain-text";
import { playing } from "./settings";
import type { Studio } from "./studio";

function parseRange(text: string): { from: number; to: number } | undefined {
  const [from = NaN, to = NaN, ...rest] = text
    .trim()
    .split(/\s*(?:to|\.\.)\s*|\s+/)
    .map((end) => Number(end || NaN));
  return rest.length === 0 && Number.isFinite(from - to) && from !== to ? { from, to } : undefined;
}

/** Undefined if the user cancels. */
async function askForCompanions({ label, companions }: SweepPlan): Promise<string[] | undefined> {
  if (companions.length === 0) return [];
  const items = companions.map(({ pointer, label, value, isAlike }) => ({
    pointer,
    label: inLabel(label),
    description: String(value),
    picked: isAlike,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: inLabel(`Sweep ${label}`),
    placeHolder: "The numbers that move with it, in proportion",
    canPickMany: true,
  });
  return picked?.map(({ pointer }) => pointer);
}

async function askForRange({ label, from, to }: SweepPlan, agent: AgentInfo) {
  const text = await vscode.window.showInputBox({
    title: inLabel(`Sweep ${label} with ${agent.label}`),
    prompt: "The range in which to look for the agent's limit",
    value: `${from} to ${to}`,
    validateInput: (typed) => (parseRange(typed) ? undefined : "Give two different numbers, as in 0 to 2.5."),
  });
  return text === undefined ? undefined : parseRange(text);
}

/** A program may call a paid model too. */
async function acceptsCost({ values, turns }: SweepPlan, agent: AgentInfo): Promise<boolean> {
  if (isLocal(agent)) return true;
  const detail = `It plays about ${values} values, with up to ${turns} requests, and more if it finds several limits. That may cost money.`;
  const question = inNotification(`Sweep with ${agent.label}?`);
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Sweep")) !== undefined;
}

/** The command behind the code action on a payload's number. It uses the chosen agent. */
export async function sweep({ server, agents }: Studio, target: SweepTarget): Promise<void> {
  const agent = agents.chosen;
  const plan = await server.request("secbench/sweepPlan", target);
  const along = await askForCompanions(plan);
  const range = along && (await askForRange(plan, agent));
  if (!range || !(await acceptsCost(plan, agent))) return;

  const ticket = randomUUID();
  const title = inNotification(`Sweeping with ${agent.label}`);
  const html = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      let played = 0;
      const listeners = vscode.Disposable.from(
        server.onDidPlayValue(({ ticket: theirs }) => {
          if (theirs !== ticket) return;
          progress.report({ message: `${count(++played, "value")} played`, increment: 100 / plan.values });
        }),
        server.onDidWait(({ ticket: theirs, message }) => {
          if (theirs === ticket) progress.report({ message: inNotification(message) });
        }),
      );
      try {
        const request = { ...target, ...playing(target.overlay), ...range, along, agent, ticket };
        return await server.request("secbench/sweep", request, token);
      } catch (error) {
        if (token.isCancellationRequested) return undefined;
        throw error;
      } finally {
        listeners.dispose();
      }
    },
  );
  if (html === undefined) return;
  const name = `Sweep: ${fileName(vscode.Uri.parse(target.overlay))}`;
  const options = { localResourceRoots: [] };
  vscode.window.createWebviewPanel("secbench.sweep", name, vscode.ViewColumn.Beside, options).webview.html = html;
}
