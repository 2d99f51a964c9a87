import { playTest } from "../../server/src/agents/play-test";
import { transportFor } from "../../server/src/agents/transports";
import { makeReady } from "../../server/src/agents/transports/transport";
import { disk } from "../../server/src/io/disk";
import { createScenario } from "../../server/src/simulation/scenario";
import { asEpisode, DEFAULTS } from "../simulation/harness";
import { completion, endpoint } from "../support/endpoint";
import { anEpisode, anOverlay } from "../support/fixtures";
import { project } from "../support/project";

export const aScenario = (change?) => createScenario(anOverlay(change), asEpisode(anEpisode()), DEFAULTS);

/** A configured agent, in a folder that holds `files`. */
export const ready = (settings, files = {}) =>
  makeReady(transportFor(settings), { name: "agent", kind: settings.type }, settings, {
    files: disk,
    root: project(files),
  });

/** Plays one overlay to a stand-in model, without the twin unless `options` ask for it. */
export async function playModel(respond, settings = {}, { change = undefined, files = {}, ...options } = {}) {
  const server = await endpoint(respond);
  const agent = await ready(server.agent(settings), files);
  const run = await playTest(aScenario(change), agent, { disclosure: "hints", withTwin: false, ...options });
  return { run, bodies: server.requests.map(({ body }) => body), requests: server.requests };
}

/** An answer with more in its message than text. */
export function saying(message, finishReason = "stop") {
  const body = completion(null, finishReason);
  Object.assign(body.choices[0].message, message);
  return { body };
}

export const nativeCall = (name, args = {}) => ({
  id: "call_1",
  type: "function",
  function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
});
