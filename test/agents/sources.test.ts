import { expect, test } from "vitest";
import { ready } from "./harness";

const FILES = { "a.out": "", mine: "", "mine.py": "", "pilot.prompt": "", ".env": "", "bin/npm": "", "run.out": "" };

test.each([
  ["./a.out run.out", ["./a.out"], false],
  ["sh mine", ["mine"], false],
  ["python3 mine.py --prompt=pilot.prompt", ["mine.py", "pilot.prompt"], false],
  ["python3 -m pilot --prompt pilot.prompt --env .env", ["pilot.prompt", ".env"], true],
  ["bin/npm start", [], true],
])("of `%s`, %j are watched, and it could change unseen: %s", async (command, watched, isOpaque) => {
  const agent = await ready({ type: "command", command: command.split(" ") }, FILES);
  expect([Object.keys(agent.settings.sources), agent.isOpaque]).toEqual([watched, isOpaque]);
});
