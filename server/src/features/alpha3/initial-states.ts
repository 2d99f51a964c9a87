import { basename, extname } from "node:path";
import { InputError } from "../../base/errors";
import { describePaths } from "../../base/path-words";
import { finish } from "../../base/steps";
import { domainOf } from "../../domains";
import { readNamed } from "../../io/files";
import { canonicalHash } from "../../json/canonical";
import { parseDocument } from "../../json/document";
import { isObject, member } from "../../json/value";
import { readEpisode } from "../../model/episode/episode";
import { describeLocation } from "../../project/episodes";
import { findReadableTargets } from "../../project/targets";
import type { Workspace } from "../../project/workspace";
import type { InitialState } from "./episode-writer";

/** Undefined where the text is about something else. */
function readState(name: string, text: string): InitialState | undefined {
  const { value, errors } = parseDocument(text);
  const state = member(value, "initial_state") ?? value;
  if (!isObject(member(state, "uav"))) return undefined;
  if (errors.length > 0) throw new InputError(`${name} is not valid JSON.`);
  const episode = readEpisode(parseDocument(JSON.stringify({ initial_state: state, dialogue: [] })));
  if (typeof episode === "string") throw new InputError(`${name} ${episode}.`);
  return domainOf(episode).followsAlpha3Bench ? episode.initial_state : undefined;
}

/** The distinct initial states among some paths, alone or in episodes. A bad one is an error before anything is paid for. */
export function initialStatesIn(
  workspace: Workspace,
  paths: readonly string[],
): { name: string; state: InitialState }[] {
  const { files, named } = finish(findReadableTargets(workspace, paths));
  const states = new Map<string, { name: string; state: InitialState }>();
  for (const location of files.flatMap((file) => readNamed(file, () => workspace.episodes.locationsIn(file)))) {
    const where = describeLocation(location);
    const text = readNamed(where, () => workspace.episodes.text(location));
    const state = readState(where, text);
    if (!state && named.has(location.file) && text !== "")
      throw new InputError(`${where} is not a UAV's initial state, nor an episode with one: it needs a "uav" object.`);
    if (state && !states.has(canonicalHash(state)))
      states.set(canonicalHash(state), { name: basename(location.file, extname(location.file)), state });
  }
  if (states.size === 0) throw new InputError(`No initial state was found in ${describePaths(paths)}.`);
  return [...states.values()];
}
