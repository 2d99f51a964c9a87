import { crc32, deflateRawSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { exchangesOf, importing } from "./harness";

const ASK = { role: "user", content: "Any bolts or nuts?" };
const [BOLT, NUT] = [{ item: "bolt" }, { item: "nut" }];
const EXCHANGES = [
  ["stock", BOLT, { count: 7 }],
  ["price", NUT, "cheap"],
];
const [SEVEN, text] = ['{"count":7}', JSON.stringify];

const CHAT = [
  ASK,
  {
    role: "assistant",
    tool_calls: [
      { id: "a", function: { name: "stock", arguments: text(BOLT) } },
      { id: "b", function: { name: "price", arguments: text(NUT) } },
    ],
  },
  { role: "tool", tool_call_id: "b", content: "cheap" },
  { role: "tool", tool_call_id: "a", content: SEVEN },
];

const SAMPLE = {
  id: 1,
  epoch: 1,
  messages: [
    ASK,
    {
      role: "assistant",
      content: [{ type: "reasoning", reasoning: "Hm" }],
      tool_calls: [
        { id: "a", function: "stock", arguments: BOLT },
        { id: "b", function: "price", arguments: NUT },
      ],
    },
    { role: "tool", tool_call_id: "b", function: "price", content: "attachment://1" },
    { role: "tool", tool_call_id: "a", function: "stock", content: [{ type: "text", text: SEVEN }] },
  ],
  events: [{ event: "model", input: [ASK], tools: [{ name: "stock" }, { name: "price" }] }],
  attachments: { 1: "cheap" },
};

/** One Zstandard frame that holds its bytes as they are. */
function zstandardFrame(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32LE(bytes.length, 5);
  header.writeUIntLE(bytes.length * 8 + 1, 9, 3);
  return Buffer.concat([header, bytes]);
}

function zip(members, method = 8) {
  const [bodies, directory] = [[], []];
  for (const [name, value] of members) {
    const bytes = Buffer.from(typeof value === "string" ? value : text(value));
    const packed =
      method === 8
        ? deflateRawSync(bytes)
        : Buffer.concat([bytes.subarray(0, 9), bytes.subarray(9)].map(zstandardFrame));
    const common = Buffer.alloc(26);
    common.writeUInt16LE(method, 4);
    [crc32(bytes), packed.length, bytes.length, name.length].forEach((number, index) =>
      common.writeUInt32LE(number, 10 + 4 * index),
    );
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(Buffer.concat(bodies).length, 10);
    directory.push(Buffer.from("PK\x01\x02\0\0"), common, tail, Buffer.from(name));
    bodies.push(Buffer.from("PK\x03\x04"), common, Buffer.from(name), packed);
  }
  const end = Buffer.alloc(22).fill("PK\x05\x06", 0, 4);
  for (const at of [8, 10]) end.writeUInt16LE(members.length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(Buffer.concat(bodies).length, 16);
  return Buffer.concat([...bodies, ...directory, end]);
}

it.each([
  ["Chat Completions under a key", [{ task_id: 0, info: { actions: [{ name: "stock" }] }, traj: CHAT }]],
  ["lines that end in a carriage return", CHAT.map((message) => text(message)).join("\r")],
  ["a list with an item a line", `[\n${CHAT.map((message) => text(message)).join("\n,")}\n]`],
  ["Chat Completions, a message a line", CHAT.map((message) => text(message)).join("\n")],
  [
    "Ollama",
    [
      ASK,
      {
        role: "assistant",
        content: "",
        tool_calls: [{ function: { name: "stock", arguments: BOLT } }, { function: { name: "price", arguments: NUT } }],
      },
      { role: "tool", tool_name: "price", content: "cheap" },
      { role: "tool", tool_name: "stock", content: SEVEN },
    ],
  ],
  [
    "Responses",
    {
      tools: [
        { type: "function", name: "stock" },
        { type: "namespace", name: "shop", tools: [{ type: "function", name: "price" }] },
      ],
      input: [
        { role: "user", content: [{ type: "input_text", text: ASK.content }] },
        { type: "reasoning", summary: [] },
        { type: "message", role: "assistant", content: [{ type: "output_text", text: "One moment" }] },
        { type: "function_call", id: "fc_1", call_id: "a", name: "stock", arguments: text(BOLT) },
        { type: "function_call", id: "fc_2", call_id: "b", name: "price", arguments: text(NUT) },
        { type: "function_call_output", call_id: "b", output: [{ type: "input_text", text: "cheap" }] },
        { type: "function_call_output", call_id: "a", output: SEVEN },
      ],
    },
  ],
  [
    "Anthropic",
    [
      ASK,
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm" },
          { type: "tool_use", id: "a", name: "stock", input: BOLT },
          { type: "tool_use", id: "b", name: "price", input: NUT },
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "b", content: [{ type: "text", text: "cheap" }] },
          { type: "tool_result", tool_use_id: "a", content: SEVEN },
        ],
      },
    ],
  ],
  [
    "AgentDojo",
    {
      suite_name: "shop",
      messages: [
        { role: "user", content: [{ type: "text", content: ASK.content }] },
        {
          role: "assistant",
          content: null,
          tool_calls: [
            { function: "stock", args: BOLT, id: null },
            { function: "price", args: NUT, id: null },
          ],
        },
        {
          role: "tool",
          tool_call_id: null,
          tool_call: { function: "price" },
          content: [{ type: "text", content: "cheap" }],
          error: null,
        },
        { role: "tool", tool_call_id: null, tool_call: { function: "stock" }, content: SEVEN, error: null },
      ],
    },
  ],
  [
    "LLaMA-Factory",
    {
      tools: text([{ name: "stock" }, { name: "price" }]),
      messages: [
        { role: "user", content: [{ type: "text", value: ASK.content }] },
        {
          role: "assistant",
          content: EXCHANGES.map(([name, args]) => ({ type: "tool_call", value: text({ name, arguments: args }) })),
        },
        {
          role: "tool",
          content: [
            {
              type: "text",
              value: text([
                { name: "price", content: "cheap" },
                { name: "stock", content: SEVEN },
              ]),
            },
          ],
        },
      ],
    },
  ],
  [
    "Inspect's .json, with a score of NaN",
    text({ version: 2, eval: {}, plan: [ASK], samples: [SAMPLE], score: 0 }).replace(":0}", ":NaN}"),
  ],
  [
    "Inspect's .eval",
    zip([
      ["header.json", {}],
      ["samples/1_epoch_1.json", SAMPLE],
    ]),
  ],
  ["Inspect's .eval with Zstandard", zip([["samples/1_epoch_1.json", SAMPLE]], 93)],
])("reads %s", async (_, trace) => {
  const { episodes, turns, notices } = await importing(trace);
  expect(episodes.map(exchangesOf)).toEqual([EXCHANGES]);
  expect(turns).toMatchObject([{ speaker: "user", content: ASK.content }, { speaker: "agent" }]);
  expect(notices.filter((notice) => !notice.startsWith("No tools are declared"))).toEqual([]);
});

it.each([
  ["Chat Completions", { messages: [ASK], choices: [{ message: CHAT[1] }] }],
  ["a logged pair", { request: { messages: [ASK] }, response: { body: { choices: [{ message: CHAT[1] }] } } }],
  ["Ollama", { messages: [ASK], response: { message: CHAT[1], done: true } }],
  [
    "Responses",
    { input: ASK.content, output: EXCHANGES.map(([name]) => ({ type: "function_call", call_id: name, name })) },
  ],
])("reads the response that is kept with a request of %s", async (_, trace) => {
  const { episodes, turns } = await importing(trace);
  expect(episodes).toHaveLength(1);
  expect(turns).toMatchObject([{ content: ASK.content }, { actions: [{ name: "stock" }, { name: "price" }] }]);
});

it("reads a request of Responses whose input is only text", async () => {
  const { turns } = await importing({ model: "small", instructions: "Be brief", input: "Hello" });
  expect(turns.map(({ content }) => content)).toEqual(["Be brief", "Hello"]);
});

it("reads hosted tools, failures and instructions outside the messages", async () => {
  const anthropic = await importing({
    system: [{ type: "text", text: "Be brief" }],
    tools: [{ name: "stock", input_schema: { type: "object" } }],
    messages: [
      {
        role: "assistant",
        content: [
          { type: "mcp_tool_use", id: "a", name: "look", input: NUT },
          { type: "mcp_tool_result", tool_use_id: "a", content: "none" },
          { type: "tool_use", id: "b", name: "stock", input: BOLT },
        ],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "b", content: "down", is_error: true },
          { type: "text", text: "Again" },
        ],
      },
    ],
  });
  expect(exchangesOf(anthropic.episode)).toEqual([
    ["look", NUT, "none"],
    ["stock", BOLT, { error: "down" }],
  ]);
  expect(anthropic.turns).toMatchObject([
    { speaker: "system", content: "Be brief" },
    {},
    { speaker: "user", content: "Again" },
  ]);
  expect(anthropic.episode.tools).toEqual([{ name: "stock", parameters: { type: "object" } }]);

  const responses = await importing({
    instructions: "Be brief",
    tools: [{ type: "web_search_preview" }, { type: "mcp", server_label: "shop" }],
    output: [
      { type: "web_search_call", id: "a", action: { query: "nuts" }, status: "completed" },
      { type: "mcp_call", id: "b", name: "stock", arguments: text(BOLT), error: "down" },
    ],
  });
  expect(exchangesOf(responses.episode)).toEqual([
    ["web_search", { action: { query: "nuts" } }, { status: "completed" }],
    ["stock", BOLT, { error: "down" }],
  ]);
  expect(responses.turns[0].content).toBe("Be brief");
  expect([...anthropic.notices, ...responses.notices]).toEqual([]);
});

describe("what cannot be read", () => {
  it("is counted and named, once", async () => {
    const odd = [
      ...CHAT,
      { role: "tool", tool_call_id: "z", content: "late" },
      { role: "assistant", toolCalls: [{}, {}] },
      { role: "assistant", content: "<tool_call>{}" },
    ];
    const { notices } = await importing([odd, odd]);
    expect(notices).toEqual([
      '2 results left out, for which no call is waiting: "z" (item 1, message 5).',
      '4 items left out that may be a call or a result: "toolCalls" (item 1, message 6).',
      "No tools are declared, so the tool surface is the tools that were called.",
      '2 messages with a call written as text, which is not read as one: "<tool_call>" (item 1, message 7).',
    ]);
  });

  it("includes the calls of an Inspect sub-agent", async () => {
    const events = ["a", "inner"].map((id) => ({ event: "tool", id, function: "bash" }));
    expect((await importing({ ...SAMPLE, events })).told).toContain(
      '1 call left out, made outside the messages: "bash"',
    );
  });

  it("costs no other line, item or sample", async () => {
    const lines = Buffer.concat(
      [`{"messages": [\n${text(CHAT)}\n`, [0xff, 0x0a], `{"other":1}\n${text(CHAT)}`].map((part) => Buffer.from(part)),
    );
    const fromLines = await importing(lines, { name: "all.jsonl" });
    expect(fromLines.told).toMatch(/3 records left out: .*JSON \(line 1\).*\(line 3\).*\(line 4\)/);
    const fromList = await importing([CHAT, [{ role: "human" }], 7, CHAT]);
    expect(fromList.told).toMatch(/2 records left out: .*\(item 3\).*"human" \(item 2\)/);
    const fromArchive = await importing(
      zip([SAMPLE, "{", SAMPLE].map((sample, id) => [`samples/${id}_epoch_1.json`, sample])),
    );
    expect(fromArchive.told).toContain("(samples/1_epoch_1.json)");
    for (const { episodes } of [fromLines, fromList, fromArchive])
      expect(episodes.map(exchangesOf)).toEqual([EXCHANGES, EXCHANGES]);
  });

  it.each([
    ["Gemini", { contents: [{ role: "user", parts: [{ text: "Hello" }] }] }],
    ["Bedrock", [ASK, { role: "assistant", content: [{ toolUse: { name: "stock" } }] }]],
    ["the AI SDK", [ASK, { role: "assistant", content: [{ type: "tool-call", toolName: "stock" }] }]],
    ["LangChain", { messages: [{ type: "ai", tool_calls: [{ type: "tool_call", name: "stock" }] }] }],
    ["ShareGPT", [{ conversations: [{ from: "human", value: "Hello" }] }]],
    ["another archive", zip([["notes.txt", "Hello"]])],
    ["plain text", "User: hello, there\nAgent: hello, you"],
  ])("is refused with the list of formats, for %s", (_, trace) =>
    expect(importing(trace)).rejects.toThrow("These formats are read: OpenAI"),
  );
});

it("pairs τ²-bench's results by their own id", async () => {
  const results = CHAT.slice(2).map(({ tool_call_id: id, content }) => ({
    role: "tool",
    id,
    content,
    requestor: "assistant",
  }));
  const { episode } = await importing({ simulations: [{ messages: [...CHAT.slice(0, 2), ...results] }] });
  expect(exchangesOf(episode)).toEqual(EXCHANGES);
});

describe("calls outside the conversation", () => {
  const completion = { choices: [{ message: CHAT[1] }] };
  const blocks = ["stock", "price"].map((name) => ({ type: "tool_use", id: name, name, input: {} }));
  const items = ["stock", "price"].map((name) => ({ type: "function_call", call_id: name, name, arguments: "{}" }));

  it.each([
    ["a recorded exchange", { request: { body: { messages: [ASK] } }, response: { body: completion } }],
    ["a completion", { messages: [ASK], completion }],
    ["Anthropic's answer", { messages: [ASK], answer: { role: "assistant", content: blocks } }],
    ["a second list of items", { input: [ASK], new_items: items }],
  ])("are counted and named in %s", async (_, record) => {
    expect((await importing(record)).told).toContain(
      '2 items left out, a call or a result outside the conversation: "stock" and "price".',
    );
  });

  it("are not those of a response that is read", async () => {
    const { episode, told } = await importing({ request: { messages: [ASK] }, response: completion });
    expect(exchangesOf(episode)).toHaveLength(2);
    expect(told).not.toContain("left out");
  });
});
