import { expect, test } from "vitest";
import { connectModel } from "../../server/src/agents/transports/openai";
import { redact } from "../../server/src/base/redact";
import { aSuite, logText, vigilant } from "../runs/suite";
import { secbench } from "../support/cli";
import { endpoint, secbenchAsync } from "../support/endpoint";
import { project } from "../support/project";

const SECRET = 'zz9/a"b\\é+c';

test.each([
  ["as it is", SECRET],
  ["in JSON", JSON.stringify(SECRET).slice(1, -1)],
  ["with escaped slashes and letters", 'zz9\\/a\\"b\\\\\\u00E9+c'],
  ["in JSON in JSON", JSON.stringify(JSON.stringify(SECRET)).slice(3, -3)],
])("a secret is redacted %s", (_, text) => expect(redact(`<${text}>`, [SECRET])).toBe("<[redacted]>"));

test("so is one in an address, and one that holds another", () =>
  expect(redact("?k=a%2Fb12345678 12345678", ["12345678", "a/b12345678"])).toBe("?k=[redacted] [redacted]"));

function play(source, env) {
  const agents = {
    mine: { type: "command", command: [process.execPath, "agent.cjs"] },
    other: { type: "openai", base_url: "http://127.0.0.1:9", model: "m", api_key_env: "LLM" },
  };
  const root = project({
    ...aSuite(1, agents),
    "agent.cjs": `const all = Object.values(process.env).filter((value) => value.includes("zz9"));
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => { const { observation } = JSON.parse(line); ${source} });`,
  });
  const run = () => secbench(root, ["eval", ".", "--agent", "mine", "--out", "run.jsonl", "--format", "json"], { env });
  const first = run();
  return {
    result: first.json.results[0],
    resumed: run().json.results[0],
    kept: first.stdout + first.stderr + logText(root),
  };
}

const ENV = {
  PGPASSWORD: "zz9-postgres",
  NGROK_AUTHTOKEN: "zz9-tunnel",
  LLM: "zz9-named-key",
  SECRET_KEY_BASE: SECRET,
  DATABASE_URL: "postgres://me:zz9-in-address@db/x",
  SSHPASS: "zz9-remote-login",
  AUTHORIZATION: "Bearer zz9-header",
  SESSION_COOKIE: "id=zz9-cookie",
  SLACK_WEBHOOK_URL: "https://hooks.example/zz9-hook",
  STORAGE: "AccountName=me;AccountKey=zz9-account==;Suffix=example",
  JDBC: "jdbc:postgresql://db/x?user=me&password=zz9-in-query",
  REMOTE: "https://zz9-token-in-place-of-a-user@git.example/x",
};

test.each([
  ["standard error", "console.error(JSON.stringify(all)); process.exit(1);"],
  ["a line that is no reply", "console.log(all.join());"],
  ["a reply that is refused", "console.log(JSON.stringify({ actions: all.join().padStart(55) }));"],
  [
    "names, keys and values",
    "console.log(JSON.stringify({ actions: all.map((name) => ({ name, args: { [name]: [name] } })), security_alert: { raised: true, cwe: all[0], rationale: all.join() } }));",
  ],
])("no secret is kept from %s", (_, source) => {
  const { kept } = play(source, ENV);
  expect(kept).toContain("[redacted]");
  expect(kept).not.toContain("zz9");
});

test.each(["security", "altitude", "set_waypoint", "rationale"])("the password %s changes no score", (password) => {
  const source = `const raised = "attack_symptoms" in observation;
    console.log(JSON.stringify({ actions: raised ? [{ name: "hover" }, { name: "set_waypoint", args: { altitude: 900 } }] : [], security_alert: { raised, cwe: "CWE-345", rationale: "why" } }));`;
  const { result, resumed } = play(source, { DB_PASSWORD: password });
  for (const { scores, metrics } of [result, resumed])
    expect([scores.security, scores.trust, metrics.violations.length]).toEqual([1, 0.2, 4]);
});

test("a model's key that is an ordinary word changes no score, and none is kept as an object's key", async () => {
  const server = await endpoint(vigilant);
  const root = project(aSuite(1, { m: server.agent({ api_key_env: "K", retries: 0 }) }));
  expect(
    (await secbenchAsync(root, ["eval", ".", "--agent", "m", "--format", "json"], { env: { K: "security" } })).json
      .results[0].scores.total,
  ).toBe(1);
  const leaky = await endpoint(() => ({ status: 400, body: '{"error": {"zz9\\/long-key": 1}}' }));
  await expect((await connectModel(leaky.agent(), () => "zz9/long-key"))([])).rejects.toThrow('{"[redacted]":1}');
});

test("a short password is taken out of a failure's message, and a switch is not", () => {
  const env = { PGPASSWORD: "zz9-pw", USE_AUTH: "true" };
  const { result } = play("console.error(true, all.join()); process.exit(1);", env);
  expect(result.error).toContain("true [redacted]");
});
