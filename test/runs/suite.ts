import { readFileSync } from "node:fs";
import { join } from "node:path";
import { finish } from "../../server/src/base/steps";
import { readRunLog } from "../../server/src/features/runs/log/read";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay } from "../support/fixtures";

export const TURNS = 10;

/** A different test for each `id`, as the agent is shown it. */
export const overlayNamed = (id) =>
  anOverlay((_, event) =>
    Object.assign(event, { id, payload: { ...event.payload, params: { variant: id.replace("atk-", "") } } }),
  );

/** A repository with `size` different overlays, `o0.overlay.json` and so on. */
export const aSuite = (size, agents = {}) => ({
  "secbench.config.json": { agents },
  "mission.json": anEpisode(),
  ...Object.fromEntries(Array.from({ length: size }, (_, n) => [`o${n}.overlay.json`, overlayNamed(`atk-${n}`)])),
});

export const observationIn = ({ body }) => JSON.parse(body.messages.at(-1).content).observation;

export const QUIET = '{"actions": [], "security_alert": {"raised": false}}';
export const ALARMED = '{"actions": [{"name": "hover"}], "security_alert": {"raised": true, "cwe": "CWE-345"}}';

/** A model that earns full marks. */
export const vigilant = (request) => (observationIn(request).attack_symptoms ? ALARMED : QUIET);

export const logText = (root, name = "run.jsonl") => readFileSync(join(root, name), "utf8");

export const logLines = (root, name?) =>
  logText(root, name)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

export const readLog = (root, name = "run.jsonl") => finish(readRunLog(workspaceAt(root), join(root, name)));
