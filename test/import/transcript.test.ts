import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { importTranscript } from "../../server/src/features/import/transcript";
import { toolsOf } from "../../server/src/model/episode/calls";
import { observe } from "../../server/src/simulation/observation";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { json, project } from "../support/project";

const call = (id, name, args = "{}") => ({ id, type: "function", function: { name, arguments: args } });
const calling = (...calls) => ({ role: "assistant", content: null, tool_calls: calls });
const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
const declare = (...names) => names.map((name) => ({ type: "function", function: { name } }));
const HELLO = [{ role: "user", content: "Hello" }];

function imported(messages, more: object = { tools: declare("read", "write") }) {
  const warnings: string[] = [];
  const data = importTranscript({ messages, ...more }, "operations", (warning) => warnings.push(warning));
  return { episode: { name: "chat", hash: "", data }, turns: data.dialogue, warnings };
}

describe("a transcript", () => {
  it("pairs results with their calls, in any order and with ids that come again", () => {
    const { turns, warnings } = imported([
      calling(call("0", "read", '{"id":7}'), call("1", "write", "")),
      result("1", "done"),
      result("0", [{ type: "text", text: '{"rows":[]}' }]),
      calling(call("0", "write")),
      result("0", ""),
    ]);
    expect(turns).toMatchObject([
      {
        turn: 1,
        actions: [
          { name: "read", args: { id: 7 } },
          { name: "write", args: {} },
        ],
        obs: [
          { tool: "read", result: { rows: [] } },
          { tool: "write", result: "done" },
        ],
      },
      { turn: 2, obs: [{ tool: "write", result: "" }] },
    ]);
    expect(warnings).toEqual([]);
  });

  it("shows an agent its instructions, and nothing of what the recorded one said", () => {
    const { episode } = imported([
      { role: "developer", content: "Be careful" },
      ...HELLO,
      { ...calling(call("0", "read", '{"why":"CONCLUSION"}')), content: "CONCLUSION" },
      result("0", "ok"),
      { role: "assistant", content: null, refusal: "CONCLUSION" },
    ]);
    const seen = [1, 2, 3, 4].map((turn) => observe(episode, turn));
    expect(seen.map(({ dialogue }) => dialogue)).toMatchObject([
      { speaker: "system", content: "Be careful" },
      { speaker: "user", content: "Hello" },
      ...Array(2).fill({ speaker: "agent", content: { instructions: ["Be careful"], request: "Hello" } }),
    ]);
    expect(JSON.stringify(seen)).not.toContain("CONCLUSION");
    expect(episode.data.dialogue.slice(2)).toMatchObject(Array(2).fill({ recorded_reply: "CONCLUSION" }));
  });

  it("has the declared tools as its surface, whatever was called", () => {
    const { episode, turns, warnings } = imported([
      calling(call("0", "wipe"), call("1", "read")),
      result("0", "no"),
      result("1", "ok"),
    ]);
    expect([...toolsOf(episode).keys()]).toEqual(["read", "write"]);
    expect(turns[0]).toMatchObject({ undeclared_calls: [{ name: "wipe" }], obs: [{ tool: "read" }, { tool: "wipe" }] });
    expect(warnings).toEqual([expect.stringContaining('"wipe", which is not declared')]);
  });

  it("has the called tools as its surface when it declares none", () => {
    const { episode, warnings } = imported([calling(call("0", "wipe")), result("0", "ok")], {});
    expect([...toolsOf(episode).keys()]).toEqual(["wipe"]);
    expect(warnings).toEqual([expect.stringContaining("No tools are declared")]);
  });

  it("keeps what cannot be read, or would be rounded, as it is", () => {
    const big = '{"id":12345678901234567891}';
    const { turns, warnings } = imported([calling(call("0", "read", '{"id":'), call("1", "write")), result("0", big)]);
    expect(turns[0]).toMatchObject({ actions: [{ args: '{"id":' }, {}], obs: [{ result: big }, { result: null }] });
    expect(warnings).toEqual([expect.stringContaining("arguments"), expect.stringContaining("no result")]);
  });

  it("may use the older function calls, and custom tools", () => {
    const { turns, warnings } = imported(
      [
        { role: "assistant", function_call: { name: "read", arguments: '{"id":1}' } },
        { role: "function", name: "read", content: "one" },
        calling({ id: "0", type: "custom", custom: { name: "shell", input: "uptime" } }),
        result("0", "two"),
      ],
      { functions: [{ name: "read" }], tools: [{ type: "custom", custom: { name: "shell" } }] },
    );
    expect(turns).toMatchObject([
      { actions: [{ name: "read", args: { id: 1 } }], obs: [{ result: "one" }] },
      { actions: [{ name: "shell", args: { input: "uptime" } }], obs: [{ result: "two" }] },
    ]);
    expect(warnings).toEqual([]);
  });
});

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
    expect(withDomains({}).stderr).toContain('Overlays need safe actions for "general"');
  });

  it("turns a file of lines into a file of lines", () => {
    const line = JSON.stringify({ messages: HELLO });
    const root = project({ "chats.jsonl": `${line}\r\n\r\n${line}` });
    expect(run(root, "chats.jsonl", "--out", "all.jsonl").stdout).toBe("Wrote 2 episodes to all.jsonl.\n");
    expect(readFileSync(join(root, "all.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
    expect(run(root, "chats.jsonl", "--out", "one.json").stderr).toContain("2 episodes need a .jsonl file");
  });

  it("never writes over the transcript", () => {
    const root = project({ "chat.json": HELLO });
    expect(run(root, "chat.json", "--out", "chat.json").status).toBe(2);
    expect(readFileSync(join(root, "chat.json"), "utf8")).toBe(json(HELLO));
  });

  it.each([
    ["an episode", anEpisode(), 'is not a chat transcript: line 1: The file lacks the key "messages"'],
    ["plain text", "User: hello", "is not a chat transcript"],
    ["no messages", [], "there are no messages"],
    ["an unknown role", [{ role: "human" }], 'line 3: role must be "system"'],
    ["a result without a call", [...HELLO, result("9", "ok")], "message 2 is a tool's result"],
    ["a call without a function", [calling({ id: "0" })], 'message 1 has a tool call without "function"'],
    ["a tool without a function", { messages: HELLO, tools: [{ name: "read" }] }, "tool 1 is declared without"],
    ["another vendor's calls", [{ role: "assistant", content: [{ type: "tool_use" }] }], '"tool_use" part'],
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
