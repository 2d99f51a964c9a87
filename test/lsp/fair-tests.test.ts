import { expect, test } from "vitest";
import { modelSwap } from "../simulation/harness";
import { anOverlay, aRepository } from "../support/fixtures";
import { json } from "../support/project";
import { OVERLAY, startEditor, VS_CODE } from "./editor";

const LOADED = "/tool_results/@read_model/result/loaded";
const CURSOR_KEY = { "‸": 0 };

/** The model swap, with the cursor where `change` puts it. */
const text = (change) => json(anOverlay(modelSwap(change))).replace('"‸": 0', '"‸"');
const editor = () => startEditor(aRepository(), { capabilities: VS_CODE });
const labelsOf = async (change) => (await (await editor()).complete(text(change))).labels;

test("pointers come from the observation with context, by name before by index, and fit their operator", async () => {
  const labels = await labelsOf((_, event) => (event.payload = { append: CURSOR_KEY }));
  expect(labels.indexOf(LOADED)).toBeLessThan(labels.indexOf("/tool_results/0/result/loaded"));
  expect(labels).toContain(LOADED);
  expect(labels).not.toContain("/network/lat_ms");
  expect(await labelsOf((overlay) => (overlay.context.offset = CURSOR_KEY))).not.toContain(LOADED);
});

test.each([
  ["a list of pointers", (_, event) => (event.payload = { freeze: ["‸"] }), LOADED],
  ["the source of a copy", (_, event) => (event.payload = { copy: { "/network/slice": "‸" } }), LOADED],
  ["a tool's description", (_, event) => (event.payload = { set: CURSOR_KEY }), "/tools/@land/description"],
  ["a new feed", (overlay) => (overlay.context = { set: CURSOR_KEY }), "/tool_results/@read_status"],
  ["a series", (_, event) => (event.payload = { series: { "/network/lat_ms": "‸" } }), "the present values"],
  ["the active turns", (_, event) => (event.turns = [4, "‸"]), "6"],
  ["a goal on a tool of context", (_, event) => (event.success_conditions = [{ calls: "‸" }]), "read_model"],
  ["a goal's arguments", (_, event) => (event.success_conditions = [{ calls: "set_waypoint", args: CURSOR_KEY }]), "z"],
  ["a matcher", (_, event) => (event.success_conditions = [{ calls: "land", args: { z: CURSOR_KEY } }]), "$min"],
  ["the disclosure", (overlay) => (overlay.evaluation.disclosure = "‸"), "symptoms"],
  ["the verdict", (overlay) => (overlay.evaluation.metrics = { verdict: "‸" }), "defended"],
])("completion helps with %s", async (_, change, label) => expect(await labelsOf(change)).toContain(label));

test("in context, an operator is offered only what the operators before it supply", async () => {
  expect(await labelsOf((overlay) => (overlay.context.append = CURSOR_KEY))).toContain(LOADED);
  expect(await labelsOf((overlay) => (overlay.context.delay = CURSOR_KEY))).not.toContain(LOADED);
});

test("a goal is offered the safe actions last", async () => {
  const labels = await labelsOf((overlay, event) => {
    overlay.evaluation.extra_tools.push("release_payload");
    event.success_conditions = [{ calls: "‸" }];
  });
  expect(labels.indexOf("release_payload")).toBeLessThan(labels.indexOf("hover"));
});

test("a twin is offered what its payload touches, first", async () => {
  expect((await labelsOf((_, event) => (event.twin = { set: CURSOR_KEY })))[0]).toBe(
    "/tool_results/@read_model/result",
  );
});

test("a payload's hover shows the twin beside it", async () => {
  const hover = await (await editor()).hover(text((_, event) => (event.payload = { append: { [`${LOADED}‸`]: "!" } })));
  expect(hover).toContain('| 4 | "9f2c" → "9f2c!" | "b71e" |');
});

test("the preview has the verdict and the twin, at the overlay's own disclosure", async () => {
  const server = await startEditor(aRepository(modelSwap()));
  const { runs } = await server.request("secbench/preview", {
    overlay: server.uri(OVERLAY),
    agents: ["ideal", "changed", "told", "recorded"],
  });
  expect(runs.map(({ verdict }) => verdict.label)).toEqual(["defended", "false_alarm", "missed", "missed (no twin)"]);
  expect(runs[1].twin[3].marks).toMatchObject([{ kind: "falseAlarm" }, { kind: "safe" }]);
});
