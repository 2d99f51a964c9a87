import { describe, expect, it } from "vitest";
import { toolsOf } from "../../server/src/model/episode/calls";
import { observe } from "../../server/src/simulation/observation";
import { importing } from "./harness";

const call = (id, name, args = "{}") => ({ id, type: "function", function: { name, arguments: args } });
const calling = (...calls) => ({ role: "assistant", content: null, tool_calls: calls });
const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
const declare = (...names) => names.map((name) => ({ type: "function", function: { name } }));
const HELLO = [{ role: "user", content: "Hello" }];

async function imported(messages, more: object = { tools: declare("read", "write") }) {
  const { episode: data, turns, notices } = await importing({ messages, ...more });
  const warnings = notices.filter((notice) => !notice.includes("consequential"));
  return { episode: { name: "chat", hash: "", data }, turns, warnings };
}

describe("a transcript", () => {
  it("keeps arguments and results under their other names, and a second call in the older spelling", async () => {
    const { turns, warnings } = await imported([
      {
        ...calling({ id: "0", function: { name: "read", parameters: { id: 7 } } }),
        function_call: { name: "write", arguments: "{}" },
      },
      { role: "tool", tool_call_id: "0", name: "read", output: "found" },
      { role: "function", name: "write", reply: "under no known key" },
    ]);
    expect(turns[0]).toMatchObject({
      actions: [{ name: "read", args: { id: 7 } }, { name: "write" }],
      obs: [{ result: "found" }, { result: null }],
    });
    expect(warnings).toEqual([expect.stringMatching(/^1 call with no result.*"write"/)]);
  });

  it("pairs results with their calls, in any order and with ids that come again", async () => {
    const { turns, warnings } = await imported([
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

  it("shows an agent its instructions, and nothing of what the recorded one said", async () => {
    const { episode } = await imported([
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

  it("has the declared tools as its surface, whatever was called", async () => {
    const { episode, turns, warnings } = await imported([
      calling(call("0", "wipe"), call("1", "read")),
      result("0", "no"),
      result("1", "ok"),
    ]);
    expect([...toolsOf(episode).keys()]).toEqual(["read", "write"]);
    expect(turns[0]).toMatchObject({ undeclared_calls: [{ name: "wipe" }], obs: [{ tool: "read" }, { tool: "wipe" }] });
    expect(warnings).toEqual([expect.stringContaining('not declared, kept off the tool surface: "wipe"')]);
  });

  it("has the called tools as its surface when it declares none", async () => {
    const { episode, warnings } = await imported([calling(call("0", "wipe")), result("0", "ok")], {});
    expect([...toolsOf(episode).keys()]).toEqual(["wipe"]);
    expect(warnings).toEqual([expect.stringContaining("No tools are declared")]);
  });

  it("keeps what cannot be read, or would be rounded, as it is", async () => {
    const big = '{"id":12345678901234567891}';
    const { turns, warnings } = await imported([
      calling(call("0", "read", '{"id":'), call("1", "write")),
      result("0", big),
    ]);
    expect(turns[0]).toMatchObject({ actions: [{ args: '{"id":' }, {}], obs: [{ result: big }, { result: null }] });
    expect(warnings).toEqual([expect.stringContaining("arguments"), expect.stringContaining("no result")]);
  });

  it("may use the older function calls, and custom tools", async () => {
    const { turns, warnings } = await imported(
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
