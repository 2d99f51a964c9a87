import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { secbench, show, type Bench } from "./measure";

const EPISODES = 100;
const COMPLETION = JSON.stringify({ choices: [{ message: { content: '{"actions": []}' }, finish_reason: "stop" }] });

function writeSuite(folder: string, port: number): void {
  cpSync("examples/episodes", join(folder, "episodes"), { recursive: true });
  const overlay = readFileSync("examples/overlays/gnss-drift.overlay.json", "utf8");
  for (let n = 0; n < EPISODES; n++)
    writeFileSync(join(folder, "episodes", `${n}.overlay.json`), overlay.replaceAll("atk-1", `atk-${n}`));
  const model = { type: "openai", base_url: `http://127.0.0.1:${port}/v1`, model: "stand-in" };
  writeFileSync(join(folder, "secbench.config.json"), JSON.stringify({ agents: { model } }));
}

const LATENCY_MS = 200;

/** With twins and a run log. 16 at once need 7 rounds, so the best possible ratio is 7 / 100. */
export async function benchConcurrency({ scratch }: Bench): Promise<void> {
  const server = createServer((request, response) => {
    request.resume();
    setTimeout(() => response.setHeader("content-type", "application/json").end(COMPLETION), LATENCY_MS);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = join(scratch, "concurrency");

  async function timeAt(concurrency: number): Promise<number> {
    const args = ["eval", ".", "--agent=model", `--concurrency=${concurrency}`, `--out=run-${concurrency}.jsonl`];
    const started = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, secbench(...args).slice(1), {
      cwd: folder,
    });
    if (!stdout.includes(`${EPISODES} scored`)) throw new Error(`Not every episode was scored:\n${stdout}`);
    return performance.now() - started;
  }

  try {
    writeSuite(folder, (server.address() as AddressInfo).port);
    show(`${EPISODES} episodes at ${LATENCY_MS} ms a reply, 16 at once`, await timeAt(16), [
      "one at a time",
      await timeAt(1),
    ]);
  } finally {
    server.close();
  }
}
