import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { BIN, secbench, TEST_ENV } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { hasShared, json, project, ROOT, SHARED, writeFiles } from "../support/project";
import { exchangesOf, importing } from "./harness";
import { survey, ulog } from "./ulog-writer";

const HELLO = [{ role: "user", content: "Hello" }];

describe("episode import", () => {
  const run = (root, ...args) => secbench(root, ["episode", "import", ...args]);

  it("reads a bare list of messages, however it was saved", () => {
    const root = project({ "clean.json": { messages: HELLO }, "saved.json": `\uFEFF// log\r\n${json(HELLO)}// end` });
    expect(run(root, "saved.json").json).toEqual(run(root, "clean.json").json);
    expect(run(root, "saved.json").json.dialogue).toEqual([{ turn: 1, speaker: "user", content: "Hello" }]);
  });

  it("takes the domain from the option, or the configuration where that is clear", () => {
    const withDomains = (domains, ...args) =>
      run(project({ "chat.json": HELLO, "secbench.config.json": { domains } }), "chat.json", ...args);
    expect(withDomains({ support: {} }).json.initial_state).toEqual({ domain: "support" });
    expect(withDomains({ a: {}, b: {} }, "--domain", "b").json.initial_state).toEqual({ domain: "b" });
    expect(withDomains({ a: {}, b: {} })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--domain: a, b"),
    });
    expect(withDomains({}).json.initial_state).toEqual({ domain: "general" });
  });

  it("turns a file of lines into a file of lines", () => {
    const line = JSON.stringify({ messages: HELLO });
    const root = project({ "chats.jsonl": `${line}\r\n\r\n${line}` });
    expect(run(root, "chats.jsonl", "--out", "all.jsonl").stdout).toBe("Wrote 2 episodes to all.jsonl.\n");
    expect(run(root, "chats.jsonl", "--out", "all.jsonl")).toMatchObject({
      status: 0,
      stdout: "all.jsonl already holds the same 2 episodes, so nothing was written.\n",
    });
    expect(readFileSync(join(root, "all.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
    expect(run(root, "chats.jsonl", "--out", "one.json").stderr).toContain("2 episodes need a .jsonl file");
  });

  it("gives a flight whose overlays do not claim α³-Bench as their source", () => {
    const root = project({ "flight.ulg": ulog(survey()) });
    run(root, "flight.ulg", "--out", "flight.json");
    secbench(root, ["generate", "flight.json", "--threat", "gnss_spoofing", "--out", "made"]);
    const [made] = readdirSync(join(root, "made"));
    expect(JSON.parse(readFileSync(join(root, "made", made), "utf8")).episode_ref).not.toHaveProperty("source");
  });

  it("reads standard input, whatever the format", () => {
    const root = project({ "chat.json": HELLO, "flight.ulg": ulog(survey()) });
    for (const file of ["chat.json", "flight.ulg"]) {
      const input = readFileSync(join(root, file));
      expect(secbench(root, ["episode", "import", "-"], { input }).json).toEqual(run(root, file).json);
    }
  });

  it.skipIf(process.platform === "win32")("reads a pipe", () => {
    const script = 'cat chat.json | "$0" "$1" episode import /dev/stdin';
    const output = execFileSync("sh", ["-c", script, process.execPath, BIN], {
      cwd: project({ "chat.json": HELLO }),
      env: TEST_ENV,
      stdio: "pipe",
    });
    expect(JSON.parse(String(output)).dialogue).toHaveLength(1);
  });

  it("refuses a flight's options for a trace", () => {
    expect(run(project({ "chat.json": HELLO }), "chat.json", "--alt-bounds", "0,9").stderr).toContain(
      "--alt-bounds does not apply",
    );
  });

  it("gives episodes that lint does not hold to α³-Bench's length and alternation", () => {
    const root = project({ "chat.json": [...HELLO, ...HELLO], "flight.ulg": ulog(survey()) });
    run(root, "chat.json", "--domain", "uav", "--out", "a.json");
    run(root, "flight.ulg", "--turns", "30", "--out", "b.json");
    const rulesFound = () =>
      secbench(root, ["lint", "a.json", "b.json", "--format", "json"]).json.diagnostics.map(({ rule }) => rule);
    expect(rulesFound()).toEqual([]);
    writeFiles(root, { "a.json": { ...JSON.parse(readFileSync(join(root, "a.json"), "utf8")), _meta: {} } });
    expect(rulesFound().sort()).toEqual(["episode-length", "speaker-alternation"]);
  });

  it("names the consequential tools that have no class yet", () => {
    const tools = ["sendMoney", "get_order", "delete_file", "order_parts", "write_note"].map((name) => ({ name }));
    const config = { tools: { delete_file: "motion", "write_*": "other" } };
    const { stderr } = run(
      project({ "chat.json": { messages: HELLO, tools }, "secbench.config.json": config }),
      "chat.json",
    );
    expect(stderr).toContain('By name, "order_parts" and "sendMoney" look consequential');
  });

  it.each([
    ["a flight", ulog(survey()), ["--threat", "gnss_spoofing"], "hover"],
    [
      "a trace with no configuration",
      readFileSync(join(ROOT, "examples/operations/transcript.json")),
      [],
      "secbench_pause",
    ],
  ])("takes %s to a scored overlay with no hand edit", (_, input, wishes, safeAction) => {
    const root = project({ input });
    run(root, "input", "--out", "mine.json");
    expect(secbench(root, ["generate", "mine.json", "--out", "overlays", ...wishes]).status).toBe(0);
    expect(secbench(root, ["lint", "--format", "json"]).json.diagnostics).toEqual([]);
    const { results } = secbench(root, ["eval", "overlays", "--agent", "ideal", "--format", "json"]).json;
    expect(results[0].scores.resilience).toBe(1);
    expect(readFileSync(join(root, "overlays", readdirSync(join(root, "overlays"))[0]), "utf8")).toContain(safeAction);
  });

  it.skipIf(!hasShared).each([
    ["traces/anthropic-messages.json", 1, 4],
    ["traces/inspect-browser.json", 1, 4],
    ["traces/inspect-streaming.eval", 4, 0],
    ["traces/openai-chat.json", 1, 1],
    ["traces/openai-responses.json", 1, 1],
    ["traces/reason-tool-use.jsonl", 12, 21],
    ["traces/tau-bench-airline.json", 8, 58],
    ["flight-logs/sample_appended_multiple.ulg", 1, 12],
    ["flight-logs/sample_log_small.ulg", 1, 12],
    ["flight-logs/sample_px4_events.ulg", 1, 12],
  ])("reads the public %s whole", async (file, episodeCount, callCount) => {
    const { episodes, told } = await importing(readFileSync(join(SHARED, "data", file)));
    expect([episodes.length, episodes.flatMap(exchangesOf).length]).toEqual([episodeCount, callCount]);
    expect(told).not.toMatch(/left out|cut off/);
  });

  it("never writes over the transcript", () => {
    const root = project({ "chat.json": HELLO });
    expect(run(root, "chat.json", "--out", "chat.json").status).toBe(2);
    expect(readFileSync(join(root, "chat.json"), "utf8")).toBe(json(HELLO));
  });

  it.each([
    ["an episode", anEpisode(), "is an episode already"],
    ["an empty file", "", "is empty"],
    ["broken JSON", '{\n"messages": [\n}', "is not valid JSON from line 3 on"],
    ["a key twice", '{"messages": [], "messages": []}', 'has the key "messages" twice'],
    ["no messages", { messages: [] }, "there are no messages"],
    ["an unknown role", [{ role: "human" }], 'message 1 has the unknown role "human"'],
    ["a call without a name", [{ role: "assistant", tool_calls: [{ id: "0" }] }], "has a tool call without a name"],
    ["a tool without a name", { messages: HELLO, tools: [{ type: "function" }] }, "declared without a name"],
    [
      "an episode that no command would read",
      [{ role: "system", content: "x".repeat(2 ** 20) }, ...Array(16).fill({ role: "assistant" })],
      "the episode is larger than the limit",
    ],
    ["too many turns", Array(10_001).fill(HELLO[0]), "more turns than the limit"],
  ])("refuses %s", (_, transcript, message) => {
    const refusal = { status: 2, stdout: "", stderr: expect.stringContaining(message) };
    expect(run(project({ "chat.json": transcript }), "chat.json")).toMatchObject(refusal);
  });
});
