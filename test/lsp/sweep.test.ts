import { expect, test } from "vitest";
import { aRepository } from "../support/fixtures";
import { startServer } from "../support/language-client";
import { project } from "../support/project";
import { errorOverlay } from "../support/threshold-agent";

async function start(initializationOptions) {
  const config = { agents: { own: { type: "command", command: ["node", "agent.mjs"] } } };
  const root = project({ ...aRepository(), "secbench.config.json": config, "a.overlay.json": errorOverlay(43) });
  const capabilities = {
    textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } },
  };
  const server = await startServer(root, { capabilities, initializationOptions });
  await server.open("a.overlay.json");
  const document = server.document("a.overlay.json");
  async function targetsAfter(text) {
    const position = document.positionAt(document.getText().indexOf(text) + text.length);
    const params = {
      textDocument: { uri: document.uri },
      range: { start: position, end: position },
      context: { diagnostics: [] },
    };
    return (await server.request("textDocument/codeAction", params)).flatMap(({ command }) => command?.arguments ?? []);
  }
  return { server, targetsAfter };
}

test("only a payload's number offers a sweep, and an untrusted workspace sweeps only with free agents", async () => {
  const { server, targetsAfter } = await start({ extension: true, trusted: false });
  for (const elsewhere of ['"error_m": 2', '"start_turn": 4']) expect(await targetsAfter(elsewhere)).toEqual([]);
  const [target] = await targetsAfter('"error_m": 43');
  expect(await server.request("secbench/sweepPlan", target)).toMatchObject({ from: 2, to: 84, turns: 137 });

  const agents = await server.request("secbench/agents", { uri: target.overlay });
  const sweepWith = (name) =>
    server.request("secbench/sweep", {
      ...target,
      from: 2,
      to: 84,
      ticket: "",
      agent: agents.find(({ label }) => label === name),
    });
  expect(await sweepWith("always-alert")).toContain("always-alert defended no value");
  await expect(sweepWith("own")).rejects.toThrow("trusted workspace");
});

test("another editor is not offered a command that it lacks", async () => {
  expect(await (await start(undefined)).targetsAfter('"error_m": 43')).toEqual([]);
});
