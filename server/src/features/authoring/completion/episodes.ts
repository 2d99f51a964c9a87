import { dirname, posix } from "node:path";
import QuickLRU from "quick-lru";
import { inMarkdown } from "../../../base/markdown";
import type { Steps } from "../../../base/steps";
import { clip, count } from "../../../base/wording";
import { domainNamed } from "../../../domains";
import { Unreadable } from "../../../io/files";
import { lineCount } from "../../../io/json-lines";
import { isJsonLines, relativePath, resolveWritten } from "../../../io/paths";
import type { Edit } from "../../../json/edit";
import { domainNameOf } from "../../../model/episode/episode";
import type { EpisodeAddress, EpisodeLocation } from "../../../model/overlay/binding";
import { addressOf } from "../../../project/bind";
import type { Workspace } from "../../../project/workspace";
import { domainAt, type Place } from "../place";
import { settingAll, type Suggestion, type Suggestions } from "./suggestion";

/** Each is read and hashed, and a repository may hold a hundred thousand. Typing finds the others. */
const MOST_EPISODES = 20;
const MOST_FILES_READ = 500;

interface Summary {
  address: EpisodeAddress;
  domain: string;
  turns: number;
}

/** So that a list is read once, and not on each key that narrows it. */
const summaries = new QuickLRU<string, Summary | undefined>({ maxSize: 2 * MOST_FILES_READ });

function summarize({ episodes }: Workspace, location: EpisodeLocation, folder: string): Summary | undefined {
  const key = JSON.stringify([location, folder, episodes.stat(location.file)?.stamp]);
  if (!summaries.has(key)) {
    const [address, loaded] = [addressOf(episodes, location, folder), episodes.load(location)];
    const data = "episode" in loaded ? loaded.episode.data : undefined;
    summaries.set(key, address && data && { address, domain: domainNameOf(data), turns: data.dialogue.length });
  }
  return summaries.get(key);
}

/** The first lines of a `.jsonl` file whose number starts with `digits`. */
function* linesOf({ episodes }: Workspace, file: string, digits: string): Steps<EpisodeLocation[]> {
  const found: EpisodeLocation[] = [];
  try {
    const lines = lineCount(yield* episodes.lineStarts(file));
    for (let line = Number(digits) || 1; line <= lines && found.length < MOST_EPISODES; line++)
      if (String(line).startsWith(digits)) found.push({ file, line });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  return found;
}

/** `query` is a part of a path, perhaps with `#` and the start of a line number. */
function* search(workspace: Workspace, { file: overlay, repository }: Place, query: string): Steps<Summary[]> {
  const [part = "", digits = ""] = query.replace(/^(\.*[/\\])+/, "").split("#");
  const pattern = new RegExp(
    part.replace(/\W/g, (sign) => (/[/\\]/.test(sign) ? "[/\\\\]" : `\\${sign}`)),
    "gi",
  );
  const found: Summary[] = [];
  let read = 0;
  for (const [position, file] of (yield* workspace.episodeIndex(repository).files()).entries()) {
    if (position % 1024 === 0) yield;
    // The repository's own name is in every path.
    pattern.lastIndex = file.startsWith(repository.root) ? repository.root.length : 0;
    if (!pattern.test(file)) continue;
    for (const location of isJsonLines(file) ? yield* linesOf(workspace, file, digits) : [{ file }]) {
      const summary = summarize(workspace, location, dirname(overlay));
      if ((summary && found.push(summary) === MOST_EPISODES) || ++read === MOST_FILES_READ) return found;
      yield;
    }
  }
  return found;
}

/** About what a row of VS Code's list shows, beside a short detail. */
const ROW_LENGTH = 36;
const HALF_A_ROW = ROW_LENGTH / 2;

/** A long name without its middle or, where that is what tells it from another, without its start. */
function rowFor(name: string, names: readonly string[]): string {
  const byEnds = (text: string) =>
    text.length > ROW_LENGTH ? `${text.slice(0, HALF_A_ROW - 1)}…${text.slice(-HALF_A_ROW)}` : text;
  const alike = names.filter((other) => other !== name && byEnds(other) === byEnds(name));
  if (alike.length === 0) return byEnds(name);
  const shared = name.split("").findIndex((sign, index) => alike.some((other) => other[index] !== sign));
  return `…${clip(name.slice(Math.max(0, shared - 8)), ROW_LENGTH - 1)}`;
}

/** With an episode of another domain, that domain's constraints and granted tools replace those of the present one. */
function followingDomain(place: Place, name: string): Edit[] {
  const [from, to] = [domainAt(place), domainNamed(name, place.repository.config)];
  if (from.name === to.name) return [];
  const { constraints = [], extra_tools = [] } = place.overlay.evaluation ?? {};
  const exchanged = (present: readonly unknown[], key: "constraints" | "extraTools") => [
    ...new Set([...to[key], ...present.filter((item) => !from[key].includes(item as string))]),
  ];
  return settingAll(place, ["evaluation"], {
    constraints: exchanged(constraints, "constraints"),
    extra_tools: exchanged(extra_tools, "extraTools"),
  });
}

/** Whichever of the three keys is being typed, the other two and the domain are set with it. */
export function* episodes(workspace: Workspace, place: Place, typed: string): Steps<Suggestions> {
  const field = place.path[1] as keyof EpisodeAddress;
  const { path, episode_id } = place.overlay.episode_ref ?? {};
  const query = field === "source_hash" ? (episode_id ?? path ?? "") : typed;
  const found = yield* search(workspace, place, query);
  const names = found.map(({ address }) => (field === "path" ? address.path : address.episode_id));
  const all = found.map(({ address, domain, turns }, index): Suggestion => {
    const { [field]: value, ...others } = address;
    const name = names[index] ?? "";
    const isAmbiguous = names.indexOf(name) !== names.lastIndexOf(name);
    const namesake = field === "path" ? address.episode_id : posix.dirname(address.path);
    return {
      value,
      label: rowFor(name, names),
      detail: isAmbiguous ? namesake : count(turns, "turn"),
      documentation: `${inMarkdown(address.path)}, ${count(turns, "turn")}. Sets \`episode_id\`, \`path\` and \`source_hash\` together.`,
      foundIn:
        field === "source_hash"
          ? undefined
          : `${address.episode_id} ${relativePath(place.repository.root, resolveWritten(dirname(place.file), address.path))}`,
      edits: [...settingAll(place, ["episode_ref"], { ...others, domain }), ...followingDomain(place, domain)],
    };
  });
  return { all, isSearched: true };
}
