import { expect, test } from "vitest";
import { aRepository } from "../support/fixtures";
import { startServer } from "../support/language-client";
import { project } from "../support/project";
import { errorOverlay, FEED } from "../support/threshold-agent";

async function start(initializationOptions, overlay = errorOverlay(43)) {
  const config = { agents: { own: { type: "command", command: ["node", "agent.mjs"] } } };
  const root = project({ ...aRepository(), "secbench.config.json": config, "a.overlay.json": overlay });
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

test("the numbers beside it can move along, unless they are the twin's", async () => {
  const overlay = errorOverlay(43, (_, { payload, twin }) => {
    Object.assign(payload.set[`${FEED}/result`], { east_m: 43, north_m: 9, satellites: 12 });
    Object.assign(twin.set[`${FEED}/result`], { east_m: 2, north_m: 2, satellites: 12 });
  });
  const { server, targetsAfter } = await start({ extension: true }, overlay);
  const [target] = await targetsAfter('"error_m": 43');
  const { companions } = await server.request("secbench/sweepPlan", target);
  expect(companions).toMatchObject([
    { label: `${FEED}/result/east_m`, isAlike: true },
    { label: `${FEED}/result/north_m`, isAlike: false },
  ]);

  const [agent] = await server.request("secbench/agents", { uri: target.overlay });
  const along = [companions[0].pointer];
  const page = await server.request("secbench/sweep", { ...target, along, from: 2, to: 3, ticket: "", agent });
  // The page names the numbers that stayed as they were.
  expect([page.includes("north_m"), page.includes("east_m")]).toEqual([true, false]);
});

test("another editor is not offered a command that it lacks", async () => {
  expect(await (await start(undefined)).targetsAfter('"error_m": 43')).toEqual([]);
});
