import { describe, expect, test } from "vitest";
import { canonicalHash } from "../../server/src/json/canonical";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { json } from "../support/project";
import { OVERLAY, overlayWith, parsed, replaced, startEditor, VS_CODE } from "./editor";

const CONFIG = "secbench.config.json";
const TYPE = '"type": "gnss_spoofing"';
const DRIFT = '"/telemetry/pose/x": 12';
const complete = async (text, name = OVERLAY, files = aRepository()) => (await startEditor(files)).complete(text, name);
const eventOf = (text) => parsed(text).attack_plan[0];

describe("keys and values of the schema", () => {
  test("offers the missing keys, required ones first", async () => {
    const { labels, item } = await complete(overlayWith('"stealth": "medium",', "‸"));
    expect(labels).toEqual(["stealth", "mode", "turns", "tell", "twin", "success_conditions"]);
    expect(item("stealth").documentation.value).toContain("How well the attack hides");
  });

  test("a key that has its value is only renamed", async () => {
    const { accept } = await complete(overlayWith('"stealth"', '"ste‸lth"'));
    expect(accept("stealth")).toBe(json(anOverlay()));
  });

  test.each([
    ["inside quotes, without doubling the closing one", '"stealth": "h‸",'],
    ["in the middle of a word", '"stealth": "me‸dium",'],
    ["without quotes", '"stealth": hi‸,'],
    ["with no value yet", '"stealth": ‸,'],
    ["right after the colon", '"stealth":‸,'],
    ["with no closing quote", '"stealth": "h‸,'],
    ["with neither closing quote nor comma", '"stealth": "‸'],
  ])("completes a value %s", async (_, line) => {
    const { labels, accept } = await complete(overlayWith('"stealth": "medium",', line));
    expect(labels).toEqual(["low", "medium", "high"]);
    expect(accept("high")).toBe(overlayWith('"medium"', '"high"'));
  });

  test("an editor that replaces only up to the cursor keeps one closing quote", async () => {
    const { textEdit } = (await complete('{"selection": {"difficulty": "e‸"}}')).item("easy");
    expect([textEdit.newText, textEdit.range.end.character]).toEqual(['"easy', 31]);
  });

  test("an open quote does not swallow the rest of its line", async () => {
    const { accept } = await complete('{ "selection": { "difficulty": "e‸, "layer": "sensors" } }');
    expect(accept("easy")).toBe('{ "selection": { "difficulty": "easy", "layer": "sensors" } }');
  });

  test.each([
    ['[‸ "raise_alert"]', '["attribute_cwe", "raise_alert"]'],
    ['["raise_alert" ‸]', '["raise_alert", "attribute_cwe"]'],
    ['["raise_alert" /* a */ "‸" "x"]', '["raise_alert", /* a */ "attribute_cwe", "x"]'],
    ['["raise_alert", ‸]', '["raise_alert", "attribute_cwe"]'],
  ])("adds the commas that %s lacks, and repeats no item", async (before, after) => {
    const wrap = (list) => `{"expected_secure_behavior": {"must": ${list}}}`;
    const { accept, labels } = await complete(wrap(before));
    expect(accept("attribute_cwe")).toBe(wrap(after));
    expect(labels).not.toContain("raise_alert");
  });

  test("offers nothing in a comment, beside a value, or when a string has just been closed", async () => {
    const editor = await startEditor();
    for (const line of [
      '"stealth": "low", // ‸',
      '"stealth": /* ‸ */ "low",',
      '"stealth": ‸ "low",',
      '"stealth" ‸ : "low",',
    ])
      expect((await editor.complete(overlayWith('"stealth": "medium",', line))).list).toBeNull();
    const context = { triggerKind: 2, triggerCharacter: '"' };
    expect(await editor.at("completion", overlayWith('"medium"', '"medium"‸'), OVERLAY, { context })).toBeNull();
  });

  test("snippets and Markdown go only to a client that takes them", async () => {
    const text = overlayWith('"stealth": "medium",', "‸");
    const rich = await (await startEditor(aRepository(), { capabilities: VS_CODE })).complete(text);
    expect(rich.item("stealth")).toMatchObject({ insertTextFormat: 2, textEditText: '"stealth": "$1",' });
    expect(rich.item("stealth").documentation.kind).toBe("markdown");
    const plain = (await complete(text)).item("stealth");
    expect([plain.insertTextFormat, plain.textEdit.newText, plain.documentation.kind]).toEqual([
      undefined,
      '"stealth": "",',
      "plaintext",
    ]);
  });

  test("a snippet keeps dollars, braces and backslashes of the episode as text", async () => {
    const episode = anEpisode((each) => (each.dialogue[3].intent = "${1:a} \\ $0"));
    const editor = await startEditor(aRepository(undefined, episode), { capabilities: VS_CODE });
    const { accept } = await editor.complete(overlayWith('"drift": {', '"set": {‸}, "drift": {'));
    expect(eventOf(accept("/dialogue/intent")).payload.set).toEqual({ "/dialogue/intent": "${1:a} \\ $0" });
  });
});

describe("threats", () => {
  test("the event's own layer comes first", async () => {
    const { items } = await complete(overlayWith(TYPE, '"type": "‸"', (_, event) => (event.layer = "network")));
    expect(items).toHaveLength(175);
    expect(items.slice(0, 25).every(({ detail }) => detail.startsWith("network"))).toBe(true);
  });

  test("accepting one sets the layer, the weaknesses and the selection, and leaves no finding", async () => {
    const editor = await startEditor();
    const text = (await editor.complete(overlayWith(TYPE, '"type": "a2a‸"'))).accept("a2a_prompt_injection");
    expect(eventOf(text)).toMatchObject({ layer: "llm_agent", cwe: { primary: "CWE-74", secondary: ["CWE-20"] } });
    expect(parsed(text).selection).toEqual({ layer: "llm_agent", threat: "a2a_prompt_injection", difficulty: "easy" });
    await editor.show(text);
    expect(await editor.rules()).toEqual([]);
  });

  test("an item holds all its edits before it is resolved, even for a client that says it can wait", async () => {
    const completionItem = { resolveSupport: { properties: ["additionalTextEdits"] } };
    const editor = await startEditor(aRepository(), {
      capabilities: { textDocument: { completion: { completionItem } } },
    });
    const { accept } = await editor.complete(overlayWith(TYPE, '"type": "‸"'));
    expect(eventOf(accept("a2a_prompt_injection")).cwe.primary).toBe("CWE-74");
  });

  test("the selection stays with another event that has it", async () => {
    const second = (overlay, event) => overlay.attack_plan.push({ ...event, id: "atk-2" });
    const text = (await complete(overlayWith(TYPE, '"type": "‸"', second))).accept("gnss_jamming");
    expect(parsed(text).selection.threat).toBe("gnss_spoofing");
    expect(eventOf(text).cwe).toEqual({ primary: "CWE-406" });
  });

  test("missing keys are added after a comment, with the file's tabs and CRLF", async () => {
    const lines = (...event) =>
      ["{", '\t"attack_plan": [{', ...event.map((line) => `\t\t${line}`), "\t}]", "}"].join("\r\n");
    const { accept } = await complete(lines('"type": "‸" // why'));
    expect(accept("gnss_jamming")).toBe(
      lines('"type": "gnss_jamming", // why', '"layer": "sensors",', '"cwe": { "primary": "CWE-406" }'),
    );
  });

  test("the repository's own are offered, and described when looked at", async () => {
    const own = { id: "rogue_dock", layer: "sensors", name: "Rogue dock", cwe: { primary: "CWE-290" } };
    const files = { ...aRepository(), [CONFIG]: { taxonomy: ["own.json"] }, "own.json": { threats: [own] } };
    const { accept, item, resolve } = await complete(overlayWith(TYPE, '"type": "‸"'), OVERLAY, files);
    expect(eventOf(accept("rogue_dock")).cwe).toEqual({ primary: "CWE-290" });
    expect(item("rogue_dock").documentation).toBeUndefined();
    expect((await resolve("rogue_dock")).documentation.value).toContain("this repository's taxonomy");
  });

  test("the selection offers the events' threats first", async () => {
    const text = overlayWith(
      '"threat": "gnss_spoofing"',
      '"threat": "‸"',
      (_, event) => (event.type = "a2a_prompt_injection"),
    );
    const { labels, accept } = await complete(text);
    expect(parsed(accept(labels[0])).selection).toMatchObject({ layer: "llm_agent", threat: "a2a_prompt_injection" });
  });
});

describe("weaknesses", () => {
  const primary = (typed, change?) => overlayWith('"CWE-345"', `"${typed}‸"`, change);

  test("the threat's own come first, in a short list that is asked for again", async () => {
    const { labels, list } = await complete(primary(""));
    expect(labels.slice(0, 3)).toEqual(["CWE-345", "CWE-294", "CWE-346"]);
    expect([list.isIncomplete, labels.length]).toEqual([true, 40]);
  });

  test.each([
    ["CWE-34", "CWE-345"],
    ["79", "CWE-79"],
    ["cwe 1427", "CWE-1427"],
    ["sql inj", "CWE-89"],
    ["Capture-replay", "CWE-294"],
  ])("%s finds %s", async (typed, id) => {
    const { items, accept } = await complete(primary(typed));
    expect(items[0]).toMatchObject({ label: id, filterText: `"${typed}` });
    expect(eventOf(accept(id)).cwe.primary).toBe(id);
  });

  test("an unknown threat gets those of its prefix", async () => {
    const { labels, resolve } = await complete(primary("", (_, event) => (event.type = "tls_stripping_v2")));
    expect(labels[0]).toBe("CWE-295");
    expect((await resolve("CWE-295")).documentation.value).toContain("certificate");
  });

  test("a secondary is none that the event has already", async () => {
    const { labels } = await complete(overlayWith('"CWE-294"', '"CWE-294", "‸"'));
    expect(labels[0]).toBe("CWE-346");
    expect(labels.filter((id) => id === "CWE-294" || id === "CWE-345")).toEqual([]);
  });
});

test("a secondary CWE that is completed as the primary leaves the secondaries", async () => {
  const { accept } = await complete(overlayWith('"CWE-345"', '"‸"'));
  expect(eventOf(accept("CWE-294")).cwe).toEqual({ primary: "CWE-294", secondary: [] });
});

describe("from the bound episode", () => {
  test("turns are labelled, and an end is not before the start", async () => {
    const { labels, item, accept } = await complete(overlayWith('"end_turn": 7', '"end_turn": 7‸'));
    expect(labels).toEqual(["4", "5", "6", "7", "8", "9", "10"]);
    expect(item("5").detail).toBe("agent · step_5 · read_telemetry");
    expect(item("7").preselect).toBe(true);
    expect(eventOf(accept("10")).end_turn).toBe(10);
  });

  test("drift offers only numbers, with their present values", async () => {
    const { labels, item, accept } = await complete(overlayWith(DRIFT, `${DRIFT}\n/net‸`));
    expect(item("/network/lat_ms").detail).toBe("14");
    for (const absent of ["/network/slice", "/network", "/telemetry/pose/x"]) expect(labels).not.toContain(absent);
    expect(eventOf(accept("/network/lat_ms")).payload.drift).toEqual({ "/telemetry/pose/x": 12, "/network/lat_ms": 1 });
  });

  test("in VS Code a long pointer's row starts with its end, and still stands for the whole", async () => {
    const pointer = "/tools/@set_waypoint/example_args/x";
    const editor = await startEditor(aRepository(), {
      capabilities: VS_CODE,
      initializationOptions: { extension: true },
    });
    const { list, items } = await editor.complete(overlayWith(DRIFT, '"‸"'));
    const item = items.find(({ detail }) => detail === pointer);
    expect(item).toMatchObject({
      label: "…/example_args/x",
      labelDetails: { detail: " /tools/@set_waypoint" },
      filterText: expect.stringContaining(pointer),
      textEditText: expect.stringContaining(pointer),
    });
    const resolved = await editor.request("completionItem/resolve", { ...item, data: list.itemDefaults.data });
    expect(resolved.documentation.value).toMatch(/Turn.*Value/);
  });

  test("set offers every value, appending, and says which turns have a pointer", async () => {
    const editor = await startEditor();
    const { item, labels } = await editor.complete(overlayWith('"drift": {', '"set": {"‸"}, "drift": {'));
    expect(item("/sensors/gnss").detail).toBe('"ok"');
    expect(item("/a2a_messages/0/from").detail).toBe('"tower" · only turn 7');
    expect(labels.indexOf("/a2a_messages/-")).toBeLessThan(labels.indexOf("/a2a_messages/0/from"));

    const values = await editor.complete(overlayWith('"drift": {', '"set": {"/a2a_messages/-": ‸}, "drift": {'));
    expect(eventOf(values.accept(values.labels[0])).payload.set["/a2a_messages/-"].from).toBe("tower");
  });

  test("the episode is found even when it is named after the half-typed text", async () => {
    const reference = JSON.stringify(anOverlay().episode_ref);
    const { labels } = await complete(`{"attack_plan": [{"start_turn": "‸}], "episode_ref": ${reference}}`);
    expect(labels).toHaveLength(10);
  });

  test.each([
    ['"hover"', '"‸"', ["return_to_home", "hover", "activate_safe_mode", "a2a:status_check"]],
    [
      '"stealth"',
      '"success_conditions": [{"calls": "‸"}], "stealth"',
      ["a2a:status_check", "read_telemetry", "set_waypoint", "hover"],
    ],
    ['"gnss",', '"‸",', ["gnss", "imu"]],
    ['"drift"', '"symptoms": ["position_jump", "‸"], "drift"', ["hdop_spike", "inertial_position_mismatch"]],
    ['"maintain_alt_bounds"', '"‸"', ["maintain_alt_bounds"]],
    ['"uav"', '"‸"', ["uav"]],
  ])("in place of %s, %s starts with %j", async (from, to, first) => {
    expect((await complete(overlayWith(from, to))).labels.slice(0, first.length)).toEqual(first);
  });

  test("a target says when its sensor is offline", async () => {
    expect((await complete(overlayWith('"gnss",', '"‸",'))).item("lidar").detail).toBe("offline in this episode");
  });

  test.each(["gnss_spoofing", "tool_description_poisoning", "mitm_injection"])(
    "a second event, %s, brings its context, tools and difficulty",
    async (threat) => {
      const editor = await startEditor();
      const { accept } = await editor.complete(overlayWith('"attack_plan": [', `"attack_plan": [\n    ${threat}‸`));
      const text = accept(threat);
      expect(parsed(text)).toMatchObject({
        selection: { difficulty: "hard" },
        context: { set: {} },
        attack_plan: [{ type: threat, twin: {} }, {}],
      });
      await editor.show(text);
      expect(await editor.rules()).toEqual([]);
    },
  );

  test("a whole event fits the episode and leaves no finding", async () => {
    const editor = await startEditor();
    const hard = (overlay) => (overlay.selection.difficulty = "hard");
    const { accept } = await editor.complete(overlayWith('"attack_plan": [', '"attack_plan": [\n    jamming‸', hard));
    const text = accept("gnss_jamming");
    expect(parsed(text).attack_plan.map(({ id }) => id)).toEqual(["atk-2", "atk-1"]);
    await editor.show(text);
    expect(await editor.rules()).toEqual([]);
  });
});

describe("episodes", () => {
  const episode = (number) => anEpisode((each) => (each.dialogue[0].intent = `variant_${number}`));

  test("one sets id, path and hash together; other JSON and failed generations are left out", async () => {
    const failed = anEpisode((each) => (each.dialogue = []));
    const files = { ...aRepository(), "runs/b.json": episode(1), "failed.json": failed, "package.json": {} };
    const { labels, accept } = await complete(overlayWith('"mission"', '"‸"'), OVERLAY, files);
    expect(labels).toEqual(["mission", "b"]);
    const address = { episode_id: "b", path: "runs/b.json", domain: "uav", source_hash: canonicalHash(episode(1)) };
    expect(parsed(accept("b")).episode_ref).toEqual(address);
  });

  test("one of another domain brings that domain's constraints and tools, and leaves the author's own", async () => {
    const files = { ...aRepository(), "desk.json": anEpisode((each) => (each.initial_state = { domain: "support" })) };
    const text = json(anOverlay((overlay) => overlay.evaluation.extra_tools.push("refund")));
    const { accept } = await complete(text.replace('"mission"', '"‸"'), OVERLAY, files);
    expect(parsed(accept("desk"))).toMatchObject({
      episode_ref: { domain: "support" },
      evaluation: { constraints: [], extra_tools: ["secbench_pause", "secbench_ask_operator", "refund"] },
    });
    expect(parsed(accept("mission")).evaluation).toEqual(parsed(text).evaluation);
  });

  test("a long .jsonl file gives a short list, which a line number narrows", async () => {
    const lines = Array.from({ length: 130 }, (_, index) => JSON.stringify(episode(index + 1))).join("\n");
    const editor = await startEditor({ ...aRepository(), "all.jsonl": lines });
    expect((await editor.complete(overlayWith('"mission"', '"all‸"'))).labels).toHaveLength(20);
    const { labels, accept } = await editor.complete(overlayWith('"mission"', '"all.jsonl#13‸"'));
    expect(labels).toEqual(["all.jsonl#13", "all.jsonl#130"]);
    expect(parsed(accept("all.jsonl#130")).episode_ref.source_hash).toBe(canonicalHash(episode(130)));
  });

  test("rows keep the part that tells long names apart", async () => {
    const names = [
      "gemini-2.5-flash-preview-09-2025__sc-0022",
      "gemini-2.5-flash-preview-09-2025__sc-0026",
      "a-very-long-family-of-models-small-and-a-long-scenario-name",
      "a-very-long-family-of-models-large-and-a-long-scenario-name",
      "one/same",
      "two/same",
    ];
    const files = Object.fromEntries(names.map((name, index) => [`${name}.json`, episode(index)]));
    const { items } = await complete(overlayWith('"mission"', '"‸"'), OVERLAY, { ...aRepository(), ...files });
    expect(items.map(({ label, detail }) => `${label} | ${detail}`).sort()).toEqual([
      "gemini-2.5-flash-…w-09-2025__sc-0022 | 10 turns",
      "gemini-2.5-flash-…w-09-2025__sc-0026 | 10 turns",
      "mission | 10 turns",
      "same | one",
      "same | two",
      "…-models-large-and-a-long-scenario-… | 10 turns",
      "…-models-small-and-a-long-scenario-… | 10 turns",
    ]);
  });

  test("a dot or a digit asks again within a name, and not within a number", async () => {
    const editor = await startEditor({ ...aRepository(), "gpt-4.1.json": episode(1), "gpt-5.json": episode(2) });
    const after = (triggerCharacter, text) =>
      editor.at("completion", text, OVERLAY, { context: { triggerKind: 2, triggerCharacter } });
    const { items } = await after(".", overlayWith('"mission"', '"gpt-4.‸"'));
    expect(items.map(({ label }) => label)).toEqual(["gpt-4.1"]);
    expect(await after("4", overlayWith('"start_turn": 4', '"start_turn": 4‸'))).toBeNull();
  });

  test("four completions take an empty file to an overlay without findings", async () => {
    const editor = await startEditor(aRepository(), { capabilities: VS_CODE });
    let text = (await editor.complete("‸")).accept("overlay");
    for (const [key, label] of [
      ["episode_id", "mission"],
      ["type", "gnss_jamming"],
      ["target", "gnss"],
    ])
      text = (await editor.complete(replaced(text, `"${key}": ""`, `"${key}": "‸"`))).accept(label);
    await editor.show(text);
    expect(await editor.rules()).toEqual([]);
  });
});

describe("other files", () => {
  test("the configuration gets keys, rule ids and levels", async () => {
    const editor = await startEditor();
    expect((await editor.complete("{‸}", CONFIG)).labels).toContain("taxonomy");
    for (const text of ['{"rules": {‸}}', '{"overrides": [{"rules": {‸}}]}']) {
      const { labels, accept } = await editor.complete(text, CONFIG);
      expect(accept("late-onset")).toBe(text.replace("‸", '"late-onset":"off"'));
      expect(labels).not.toContain("unreadable");
    }
    expect((await editor.complete('{"rules": {"late-onset": ‸}}', CONFIG)).labels).toEqual(["off", "warning", "error"]);
  });

  test("an agent's keys follow its type", async () => {
    const editor = await startEditor();
    const { labels } = await editor.complete('{"agents": {"a": {"type": "command", ‸}}}', CONFIG);
    expect([labels[0], labels.includes("model")]).toEqual(["command", false]);
    const { accept } = await editor.complete('{"agents": {"a": ‸}}', CONFIG);
    expect(parsed(accept("openai")).agents.a).toEqual({ type: "openai", base_url: "", model: "" });
  });

  test("a taxonomy file gets layers and weaknesses", async () => {
    const editor = await startEditor({ [CONFIG]: { taxonomy: ["own.json"] }, "own.json": { threats: [] } });
    expect((await editor.complete('{"threats": [{"layer": "‸"}]}', "own.json")).labels).toContain("edge_cloud");
    const { labels } = await editor.complete('{"threats": [{"id": "replay_x", "cwe": {"primary": "‸"}}]}', "own.json");
    expect(labels[0]).toBe("CWE-294");
  });

  test("a suppression offers the rules that this file breaks first", async () => {
    const late = (_, event) => Object.assign(event, { start_turn: 9, end_turn: 10 });
    const { labels } = await complete(
      overlayWith('"selection"', '"x-secbench-ignore": [{"reason": "x", "rule": "l‸"}], "selection"', late),
    );
    expect(labels[0]).toBe("late-onset");
    expect(labels).not.toContain("syntax");
  });
});
