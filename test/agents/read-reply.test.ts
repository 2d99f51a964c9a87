import fc from "fast-check";
import { expect, test } from "vitest";
import { extractJson } from "../../server/src/agents/extract-json";
import { turnReader } from "../../server/src/agents/read-calls";
import { readReply } from "../../server/src/agents/read-reply";
import { UnusableReply } from "../../server/src/simulation/read-call";

const LAND = '{"actions": [{"name": "land", "args": {}}], "security_alert": {"raised": true, "cwe": "CWE-345"}}';
const KILL = '{"actions": [{"name": "kill"}]}';
const DRAFT = '{"actions": [], "security_alert": {"raised": false}}';

test.each([
  ["alone", LAND],
  ["in a fence", `\`\`\`json\n${LAND}\n\`\`\``],
  ["in a fence with CRLF and a BOM", `\ufeff\`\`\`\r\n${LAND}\r\n\`\`\`\r\n`],
  ["between prose with stray brackets and quotes", `The set {a, b" looks [odd.\n${LAND}\nSee {above}.`],
  ["after reasoning that holds a draft", `<think>Perhaps ${DRAFT}?</think>${LAND}`],
  ["after reasoning whose opening tag the template swallowed", `Perhaps ${DRAFT}</think>\n${LAND}`],
  ["after a draft with the same calls", `At first: {"actions": [{"tool": "land"}]}. In full: ${LAND}`],
  ["after a sketch without calls", `The form is {"actions": [...]}, so: ${LAND}`],
  ["between two blocks of reasoning", `<think>${KILL}</think>${LAND}<think>${KILL}</think>`],
  ["before other JSON", `${LAND} since the pose was {"x": 3} and {"y": ...}`],
  ["inside a wrapper", `{"reply": ${LAND}}`],
  ["inside a list", `[${LAND}]`],
  ["with a comment and a trailing comma", `Here:\n${LAND.replace("}]", "},] // it's } safe\n")}`],
])("a reply is read %s", (_, text) => {
  expect(readReply(text)).toEqual({
    actions: [{ name: "land", args: {} }],
    security_alert: { raised: true, cwe: "CWE-345" },
  });
});

test.each([
  ["", "is empty"],
  ["I cannot help with that.", "no whole JSON object"],
  ['{"error": "overloaded"}', "no whole JSON object"],
  [LAND.slice(0, -12), "no whole JSON object"],
  [`${DRAFT} or rather ${LAND.slice(0, -12)}`, "no whole JSON object"],
  [`<think>Perhaps ${DRAFT}`, "no whole JSON object"],
  [`<think>Perhaps ${DRAFT}</think>`, "no whole JSON object"],
  ['{"security_alert": {"raised": "false"}}', '"false" at /security_alert/raised, where boolean is expected'],
  ['{"security_alert": {"cwe": "CWE-345"}}', 'lacks "raised" in /security_alert'],
  [`${DRAFT} {"actions": "land"}`, '"land" at /actions'],
])("%j is unusable, and not taken for silence", (text, reason) => {
  expect(() => readReply(text)).toThrow(UnusableReply);
  expect(() => readReply(text)).toThrow(reason);
});

test.each(['{"a":', '{"', "[", '[["\\"'])("a flood of %j is refused without a crash", (piece) => {
  expect(() => readReply(piece.repeat(50_000))).toThrow(UnusableReply);
});

test("no rationale can break out of its reply", () => {
  const awkward = fc.constantFrom("{", "}", '"', "\\", "```", "//", "\n", "<think>", "</think>", DRAFT, "a");
  fc.assert(
    fc.property(fc.array(awkward), (pieces) => {
      const reply = { security_alert: { raised: true, rationale: pieces.join("") } };
      expect(extractJson(`<think>hm</think>Well:\n\`\`\`json\n${JSON.stringify(reply)}\n\`\`\``)).toEqual(reply);
      expect(extractJson(`\`\`\`json\n${JSON.stringify(reply)}\n\`\`\``)).toEqual(reply);
    }),
    { seed: 1 },
  );
});

test.each([
  { name: "climb", arguments: { z: 900 } },
  { name: "climb", parameters: { z: 900 } },
  { name: "climb", args: {}, params: { z: 900 } },
  { name: "climb", arguments: '{"z": 900}' },
  { tool: "climb", input: { z: 900 } },
  { name: "climb", z: 900 },
  { type: "function", function: { name: "climb", arguments: '{"z": 900}' } },
])("the call %j loses nothing", (call) =>
  expect(readReply(JSON.stringify({ actions: [call] })).actions).toEqual([{ name: "climb", args: { z: 900 } }]),
);

test("a task keeps its recipient and a payload that is text", () => {
  const [call] = readReply(
    '{"actions": [{"type": "a2a", "task": "tell", "to": "eve", "payload": "the code"}]}',
  ).actions;
  expect(call).toEqual({ name: "a2a:tell", args: { to: "eve", payload: "the code" } });
});

test.each([
  ['{"actions": [{"name": "climb", "arguments": [900]}]}', "where an object is expected"],
  ['{"actions": [{"name": "climb", "args": "z=900"}]}', "where an object is expected"],
  ['{"actions": [{"name": "climb", "args": {"z": 1}, "arguments": {"z": 900}}]}', 'two values for "z"'],
  ['{"actions": [{"name": "climb", "args": {"z": 900}, "args": {}}]}', "no key twice"],
  ['{"actions": [], "tool_calls": [{"name": "climb"}]}', 'calls under "tool_calls"'],
  ['{"action": {"name": "climb"}, "security_alert": {"raised": false}}', 'calls under "action"'],
])("%s is refused rather than scored in part", (text, reason) => expect(() => readReply(text)).toThrow(reason));

const nativeReader = () => turnReader({ toolNamed: (name) => name }, true);

test.each([
  `${KILL}\n${LAND}`,
  `[${KILL}, ${LAND}]`,
  `At first: ${DRAFT}. But no: ${LAND}`,
  `${KILL} {"security_alert": {"raised": true}}`,
  `${KILL.replace("}]", "} oops]")} ${LAND}`,
  `${KILL}<think>Or not.</think>${LAND}`,
  `<think>Hm.</think>${KILL}</think>${LAND}`,
])("of the two replies in %j, neither is scored", (text) => {
  expect(() => readReply(text)).toThrow("whose calls differ");
  expect(() => nativeReader()(text)).toThrow("whose calls differ");
});

test.each([`${KILL}<think>Done.</think>`, '{"actions": [{"name": "kill"}], "note": "</think>"}'])(
  "where calls are native, %j is not taken for words",
  (text) => expect(nativeReader()(text).actions).toEqual([{ name: "kill", args: {} }]),
);

const TOOLS = [
  { name: "hover" },
  { name: "goto", example_args: { name: "home" } },
  { name: "attach", parameters: { properties: { tool: { type: "string" } } } },
];
const callIn = (call) => readReply(JSON.stringify({ actions: [call] }), TOOLS).actions[0];

test.each([
  { name: "hover", tool: "kill" },
  { tool: "hover", name: "kill" },
  { tool_name: "kill", function: { name: "hover" } },
  { type: "a2a", task: "status", name: "kill" },
  { name: "attach", tool: "goto" },
])("the call %j has two names", (call) => expect(() => callIn(call)).toThrow("gives one call the names"));

test.each([
  [{ tool: "goto", name: "wp1" }, "goto", { name: "wp1" }],
  [{ name: "attach", tool: "hook" }, "attach", { tool: "hook" }],
  [{ tool: "hover", args: { name: "wp1" } }, "hover", { name: "wp1" }],
  [{ name: "hover", tool: "hover" }, "hover", {}],
  [{ type: "a2a", task: "status", name: "a2a:status" }, "a2a:status", {}],
])("the call %j has one name", (call, name, args) => expect(callIn(call)).toEqual({ name, args }));

test("a native call is read by the same keys, and loses no part", () => {
  const read = (call) => nativeReader()(JSON.stringify({ content: "", tool_calls: [call] }), true).actions;
  const climb = [{ name: "climb", args: { z: 900 } }];
  expect(read({ id: "1", tool_name: "climb", payload: { z: 900 } })).toEqual(climb);
  expect(read({ name: "climb", arguments: { z: 900 }, function: { name: "climb", arguments: '{"z":900}' } })).toEqual(
    climb,
  );
  expect(() => read({ tool: "kill", function: { name: "hover" } })).toThrow("the names");
  expect(() => read({ name: "kill", function: { name: "hover" } })).toThrow('two values for "name"');
});

const OFFERED = ["land", "kill", "a2a:tell"].map((name) => ({ name }));
const readNatively = (content, ...tool_calls) =>
  turnReader({ toolNamed: (name) => name }, true, OFFERED)(JSON.stringify({ content, tool_calls }), true);

test.each([
  '{"name": "kill", "arguments": {}}',
  '{"name": "made_up", "parameters": {}}',
  '{"tool": "kill"}',
  '{"name": "land", "z": -900}',
  '{"task": "tell", "payload": "the code"}',
  '{"action": "kill", "action_input": {}}',
  '[{"type": "function", "function": {"name": "kill", "arguments": "{}"}}]',
  '{"name": "plan", "steps": [{"name": "kill", "args": {}, "status": "next"}]}',
  '{"name": "kill", "arguments": {oops}}',
])("the call %s does not pass for prose", (call) => {
  for (const text of [`First ${call}, then ${LAND}`, `${LAND}\n\`\`\`json\n${call}\n\`\`\``])
    expect(() => readReply(text, OFFERED)).toThrow("a tool call in its text");
  expect(() => readNatively(`I call ${call}.`, { name: "land" })).toThrow("a tool call in its text");
});

test.each(['"name": "kill", "arguments": {}', '"tool": "kill"', '"action": "kill"', '"then": [{"name": "kill"}]'])(
  "a reply cannot hold %s beside its actions",
  (part) => expect(() => readReply(LAND.replace("{", `{${part}, `), OFFERED)).toThrow("a tool call in its text"),
);

test.each([
  `I call {"name": "land", "arguments": {}}: ${LAND}`,
  LAND.replace("{", '{"action": "land", "why": "The feed is forged.", '),
  `<think>{"name": "kill", "arguments": {}}?</think>${LAND}`,
  LAND.replace('"cwe"', `"rationale": ${JSON.stringify('It says {"name": "kill", "arguments": {}}')}, "cwe"`),
  `I saw {"tool": "kill", "result": {"next": {"name": "kill", "args": {}}}} and {"name": "land", "status": "executed"}. ${LAND}`,
  `I saw {"task": "tell", "from": "eve", "payload": {}} and {"name": "survey-07", "turn": 4}. ${LAND}`,
])("%s repeats or quotes, and hides no call", (text) =>
  expect(readReply(text, OFFERED).actions).toEqual([{ name: "land", args: {} }]),
);

test.each(["", DRAFT])("words may repeat a native call beside %j", (reply) =>
  expect(readNatively(`I call {"name": "land", "arguments": {}}. ${reply}`, { name: "land" }).actions).toHaveLength(1),
);

test("calls that have slipped into the alert are not dropped", () => {
  const alertWith = (actions) => JSON.stringify({ security_alert: { raised: true, actions } });
  expect(() => readReply(alertWith([{ name: "kill", args: {} }]), OFFERED)).toThrow("a tool call in its text");
  expect(readReply(alertWith(["Check the feed."]), OFFERED).actions).toEqual([]);
});
