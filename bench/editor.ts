import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { median, quantile } from "simple-statistics";
import { StreamMessageReader, StreamMessageWriter, createMessageConnection } from "vscode-languageserver/node";
import { overlaysOf } from "./corpus";
import { secbench, show, showMemory, watchMemory, type Bench } from "./measure";
import { SCHEMA, type Peers } from "./peers";

const SAMPLES = 200;

/** The part of VS Code's capabilities that changes how much work a completion is. */
const VS_CODE = {
  textDocument: {
    completion: {
      completionItem: {
        snippetSupport: true,
        labelDetailsSupport: true,
        resolveSupport: { properties: ["documentation", "additionalTextEdits"] },
      },
      completionList: { itemDefaults: ["editRange", "data"] },
    },
  },
};

/** Starts a language server and opens one overlay with a mistake in it. */
async function openEditor([program = "", ...args]: string[], corpus: string, capabilities: object = VS_CODE) {
  const file = join(corpus, overlaysOf(corpus)[0] ?? "");
  const [uri, text] = [pathToFileURL(file).href, readFileSync(file, "utf8")];
  const schemas = [{ fileMatch: ["*.overlay.json"], schema: JSON.parse(readFileSync(SCHEMA, "utf8")) as unknown }];

  const start = performance.now();
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const published = () =>
    new Promise<{ diagnostics: unknown[] }>((resolve) =>
      connection.onNotification("textDocument/publishDiagnostics", resolve),
    );
  connection.listen();
  const workspaceFolders = [{ uri: pathToFileURL(corpus).href, name: "corpus" }];
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    workspaceFolders,
    capabilities,
  });
  await connection.sendNotification("initialized", {});
  await connection.sendNotification("workspace/didChangeConfiguration", {
    settings: { json: { validate: { enable: true }, schemas } },
  });
  const first = published();
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "json", version: 1, text: text.replace('"stealth": "', "$&x") },
  });
  if ((await first).diagnostics.length === 0) throw new Error("The server missed the mistake.");
  const startup = performance.now() - start;

  let version = 1;
  return {
    startup,
    connection,
    uri,
    /** The place just inside the first string under `key`. */
    inValueOf(key: string) {
      const lines = text.split("\n");
      const line = lines.findIndex((each) => each.includes(`"${key}": "`));
      return { textDocument: { uri }, position: { line, character: (lines[line] ?? "").indexOf(': "') + 3 } };
    },
    /** Changes the attack, and waits for the findings. */
    async edit() {
      const findings = published();
      const contentChanges = [{ text: text.replace(/"target": "/, `$&${++version}`) }];
      await connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
      await findings;
    },
    async close() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      await once(child, "exit");
      connection.dispose();
    },
  };
}

/** The 95th percentile, over `SAMPLES` tries or for as long as `goOn` says. */
async function slowest(action: () => Promise<unknown>, goOn = (tries: number) => tries < SAMPLES): Promise<number> {
  const times: number[] = [];
  do {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  } while (goOn(times.length));
  return quantile(times, 0.95);
}

export async function benchEditor(bench: Bench, corpus: string, peers: Peers): Promise<void> {
  const ours = secbench("lsp", "--stdio");
  const startups: [number[], number[]] = [[], []];
  for (let round = 0; round < bench.runs; round++) {
    for (const [side, command] of [ours, peers.jsonServer].entries()) {
      const editor = await openEditor(command, corpus);
      startups[side]?.push(editor.startup);
      await editor.close();
    }
  }
  show("Server start to first findings", median(startups[0]), ["VS Code's JSON server", median(startups[1])]);

  const { command, peak } = watchMemory(bench, ours);
  const editor = await openEditor(command, corpus);
  const { connection, uri } = editor;
  const edit = () => editor.edit();
  let isIndexing = true;
  const indexed = connection.sendRequest("secbench/overlays", {}).finally(() => (isIndexing = false));
  show("Edit to findings while indexing (95th percentile)", await slowest(edit, () => isIndexing));
  await indexed;
  show("Edit to findings", await slowest(edit));
  const preview = () =>
    connection.sendRequest("secbench/preview", { overlay: uri, agents: ["baseline"], disclosure: "hints" });
  show("Edit to the preview's data", await slowest(() => edit().then(preview)));
  for (const [what, key] of Object.entries({ threat: "type", CWE: "primary", episode: "path" })) {
    const place = editor.inValueOf(key);
    show(`Completion, ${what}`, await slowest(() => connection.sendRequest("textDocument/completion", place)));
    show(`Hover, ${what}`, await slowest(() => connection.sendRequest("textDocument/hover", place)));
  }
  await editor.close();
  showMemory("Peak memory of the server, with the workspace indexed", peak());

  const plain = await openEditor(ours, corpus, {});
  const place = plain.inValueOf("type");
  show(
    "Completion, threat, for a client without resolve",
    await slowest(() => plain.connection.sendRequest("textDocument/completion", place)),
  );
  await plain.close();
}
