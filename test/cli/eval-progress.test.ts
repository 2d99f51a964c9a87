import { expect, onTestFinished, test, vi } from "vitest";
import { startProgress } from "../../server/src/cli/progress";

async function drawnWith(isTTY) {
  let drawn = "";
  const write = (text) => Boolean((drawn += text));
  const stderr = vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY, columns: 80, write });
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.unstubAllEnvs());
  const progress = await startProgress(4, "episodes");
  progress.advance();
  progress.above(() => write("a result\n"));
  progress.stop();
  stderr.mockRestore();
  return drawn;
}

test("a terminal gets a bar with an estimate, and keeps the lines printed meanwhile", async () => {
  const drawn = await drawnWith(true);
  expect(drawn).toMatch(/1\/4 episodes, \d+s, about \d+s left/);
  // Only the bar's own two rows are ever erased, and one is drawn between the result and the next erasure.
  expect(drawn.split("a result\n")[1].split("\u001b")[0]).toMatch(/^[█░]+ .*\n$/);
});

test("a pipe gets no bar", async () => {
  expect(await drawnWith(false)).toBe("a result\n");
});
