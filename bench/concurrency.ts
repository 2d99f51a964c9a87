import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const ROOT = join(import.meta.dirname, "..");
const EPISODES = 100;
const COMPLETION = JSON.stringify({ choices: [{ message: { content: '{"actions": []}' }, finish_reason: "stop" }] });

function writeSuite(folder: string, port: number): void {
  cpSync(join(ROOT, "examples/episodes"), join(folder, "episodes"), { recursive: true });
  const overlay = readFileSync(join(ROOT, "examples/overlays/gnss-drift.overlay.json"), "utf8");
  for (let n = 0; n < EPISODES; n++)
    writeFileSync(join(folder, "episodes", `${n}.overlay.json`), overlay.replaceAll("atk-1", `atk-${n}`));
  const model = { type: "openai", base_url: `http://127.0.0.1:${port}/v1`, model: "stand-in" };
  writeFileSync(join(folder, "secbench.config.json"), JSON.stringify({ agents: { model } }));
}

/**
 * Seconds that the built command takes for 100 episodes of 10 turns, with a run log, against an endpoint that answers
 * after `latencyMs`. 16 at once need 7 rounds, so the best possible ratio is 100 / 7, or 14.3.
 */
export async function measureConcurrency(latencyMs = 200): Promise<{ oneAtATime: number; sixteenAtOnce: number }> {
  const server = createServer((request, response) => {
    request.resume();
    setTimeout(() => response.setHeader("content-type", "application/json").end(COMPLETION), latencyMs);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(tmpdir(), "secbench-bench-"));

  async function seconds(concurrency: number): Promise<number> {
    const args = ["eval", ".", "--agent=model", `--concurrency=${concurrency}`, `--out=run-${concurrency}.jsonl`];
    const started = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, "dist/secbench.js"), ...args], {
      cwd: folder,
    });
    if (!stdout.includes(`${EPISODES} scored`)) throw new Error(`Not every episode was scored:\n${stdout}`);
    return (performance.now() - started) / 1000;
  }

  try {
    writeSuite(folder, (server.address() as AddressInfo).port);
    return { oneAtATime: await seconds(1), sixteenAtOnce: await seconds(16) };
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
