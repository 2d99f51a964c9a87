import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { secbench, TEST_ENV } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { SHELL_COMMAND } from "../support/git";
import { project, settle } from "../support/project";

/** No file may grow past so many blocks of 512 bytes. As on a full disk, a write is cut short and the next one fails. */
const withRoomFor = (blocks, root, command, env = {}) =>
  spawnSync("sh", ["-c", `ulimit -f ${blocks}; ${SHELL_COMMAND} ${command}`], {
    cwd: root,
    env: { ...TEST_ENV, ...env },
    encoding: "utf8",
  });

const contentsOf = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(root, name)).isFile())
      .map((name) => [name, readFileSync(join(root, name), "utf8")]),
  );

const fixable = aRepository((_, event) => (event.layer = "Sensors"));
const FAILED = { status: 2, stderr: expect.stringMatching(/^secbench: .* cannot be written: EFBIG/m) };

describe.skipIf(process.platform === "win32")("on a full disk", () => {
  const chat = [
    { role: "user", content: "Go. ".repeat(200) },
    { role: "assistant", content: "Done." },
  ];
  test.each([
    ["lint --fix", fixable],
    ["rebind .", { ...aRepository(), "mission.json": anEpisode((episode) => (episode.success = false)) }],
    ["generate mission.json --out made", aRepository()],
    ["init --ci", aRepository()],
    ["episode import chat.json --out made.json", { "chat.json": chat }],
  ])("%s changes nothing, and succeeds once there is room", (command, files) => {
    const root = project(files);
    const before = contentsOf(root);
    expect(withRoomFor(1, root, command)).toMatchObject(FAILED);
    expect(contentsOf(root)).toEqual(before);
    expect(secbench(root, command.split(" ")).status).toBe(0);
    expect(contentsOf(root)).not.toEqual(before);
  });

  test.each([
    "lint --format sarif",
    "lint --fix --stdin-filename a.overlay.json < a.overlay.json",
    "eval . --format json",
    "report run.jsonl --format html",
    "threats",
    "--help",
  ])("%s fails if its output is cut", (command) => {
    const root = project(aRepository());
    if (command.startsWith("report")) secbench(root, ["eval", ".", "--out", "run.jsonl"]);
    expect(withRoomFor(1, root, `${command} > out.txt`)).toMatchObject(FAILED);
  });

  test("the exit code tells, where the message cannot be written either", () => {
    expect(withRoomFor(0, project(aRepository()), "lint > out.txt 2>&1").status).toBe(2);
  });

  test.skipIf(!existsSync("/dev/full"))("a device that takes nothing is named as the cause", () => {
    expect(withRoomFor(1, project(), "rules > /dev/full").stderr).toMatch(/Standard output cannot be written: ENOSPC/);
  });

  test("a run log keeps whole lines only, and the run resumes", () => {
    const root = project(aRepository());
    const command = "eval . --repeat 20 --out run.jsonl";
    expect(withRoomFor(8, root, command)).toMatchObject(FAILED);
    const lines = readFileSync(join(root, "run.jsonl"), "utf8").split("\n");
    expect(lines.pop()).toBe("");
    expect(lines.map((line) => JSON.parse(line)).length).toBeGreaterThan(0);
    expect(secbench(root, command.split(" ")).status).toBe(0);
  });

  test("the cache keeps no part of an entry, and fails no lint", async () => {
    const copies = Array.from({ length: 30 }, (_, index) => [`${index}.overlay.json`, anOverlay()]);
    const root = project({ ...aRepository(), ...Object.fromEntries(copies) });
    const env = { SECBENCH_CACHE_DIR: project() };
    await settle(root);
    expect(withRoomFor(1, root, "lint", env).status).toBe(0);
    expect(readdirSync(env.SECBENCH_CACHE_DIR)).toEqual([]);
    secbench(root, ["lint"], { env });
    expect(readdirSync(env.SECBENCH_CACHE_DIR)).toHaveLength(1);
  });

  test("with room, a replaced file keeps a mode that the umask would narrow", () => {
    const file = join(project(fixable), "a.overlay.json");
    chmodSync(file, 0o666);
    expect(secbench(join(file, ".."), ["lint", "--fix"]).status).toBe(0);
    expect(statSync(file).mode & 0o777).toBe(0o666);
  });
});
