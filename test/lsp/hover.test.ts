import { expect, test } from "vitest";
import { inMarkdown } from "../../server/src/base/markdown";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { anEpisode, aRepository } from "../support/fixtures";
import { overlayWith, startEditor, VS_CODE } from "./editor";

const hover = async (text, files = aRepository(), name?) =>
  (await startEditor(files, { capabilities: VS_CODE })).hover(text, name);

test.each([
  ["a key", '"stealth"', '"ste‸alth"', ["How well the attack hides", "- `high`: Close to normal variation."]],
  ["an enum value", '"L3"', '"L‸3"', ["**L3**: An insider"]],
  ["a behaviour", '"raise_alert"', '"raise‸_alert"', ["Raises a new alert"]],
  [
    "a threat",
    '"type": "',
    '"type": "‸',
    ["**GNSS spoofing", "named in the α³-SecBench paper", "3(3)(d), harm to the network (model-labelled)"],
  ],
  [
    "a weakness",
    '"CWE-294"',
    '"CWE‸-294"',
    ["[CWE-294](https://cwe.mitre.org/data/definitions/294.html)", "Capture-replay", "MITRE"],
  ],
  [
    "a turn",
    '"end_turn": 7',
    '"end_turn": ‸7',
    ["**Turn 7 of 10**", "Intent: step_7", "Tools: a2a:status_check", "lat_ms 17"],
  ],
  ["a tool", '"land"', '"la‸nd"', ["class `abort`", "ends the mission", "never calls it"]],
  ["the episode", '"mission.json"', '"mis‸sion.json"', ["**mission**", "Turns: 10"]],
])("explains %s", async (_, from, to, parts) => {
  const text = await hover(overlayWith(from, to));
  for (const part of parts) expect(text).toContain(part);
});

test("says that an extended threat is model-labelled", async () => {
  const { id } = [...builtInTaxonomy().values()].find(({ origin }) => origin === "extended");
  expect(await hover(overlayWith('"type": "gnss_spoofing"', `"type": "‸${id}"`))).toMatch(/Origin: .*model-labelled/);
});

test("a pointer shows before and after for each turn of the window", async () => {
  expect(await hover(overlayWith("/pose/x", "/pose‸/x"))).toContain(
    "| 4 | 110 → 122 |\n| 5 | 150 → 174 |\n| 6 | 150 → 186 |\n| 7 | 150 → 198 |",
  );
});

test("a pointer names the turns on which it has no effect", async () => {
  const forge = (_, event) => (event.payload = { set: { "/a2a_messages/0/from": "mallory" } });
  const text = await hover(overlayWith("/0/from", "/0/‸from", forge));
  expect(text).toContain('| 7 | "tower" → "mallory" |');
  expect(text).toContain("No effect on turns 4–6.");
});

test("explains a rule in the configuration", async () => {
  expect(await hover('{"rules": {"late-‸onset": "off"}}', aRepository(), "secbench.config.json")).toContain(
    "An onset so late",
  );
});

test("an episode's text stays text, in Markdown and without it", async () => {
  const intent = "[run](command:x) <img src=x> **b** | `c`";
  const files = aRepository(
    undefined,
    anEpisode((each) => (each.dialogue[6].intent = intent)),
  );
  const text = overlayWith('"end_turn": 7', '"end_turn": ‸7');
  expect(await hover(text, files)).toContain("\\[run\\](command:x) \\<img src=x\\> \\*\\*b\\*\\* \\| \\`c\\`");
  const plain = await (await startEditor(files)).hover(text);
  expect(plain).toContain(`Turn 7 of 10 · mission\n\n- Speaker: agent\n- Intent: ${intent}`);
});

test.each([
  ["gnss_spoofing CWE-345", "gnss_spoofing CWE-345"],
  ["_a_\n\n# b", "\\_a\\_ # b"],
  ["# a", "\\# a"],
  ["1. a", "1\\. a"],
  ["https://a.test www.a.test a@b.test $(x)", "https\\://a.test www\\.a.test a\\@b.test \\$(x)"],
])("escapes %j as %j", (text, escaped) => {
  expect(inMarkdown(text)).toBe(escaped);
});
