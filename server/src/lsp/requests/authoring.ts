import { dirname, join } from "node:path";
import type { OverlayFile } from "../../project/check-file";
import { draftOverlay } from "../../features/authoring/generate/write-overlays";
import { requireSoundSetup } from "../../project/load-scenario";
import type { Threat } from "../../model/catalog/taxonomy";
import { isFailedGeneration, turnCount, USUAL_TURNS, type Episode } from "../../model/episode/episode";
import { buildEvent } from "../../features/authoring/generate/event";
import { overlayFileName } from "../../features/authoring/generate/generate";
import { DEFAULT_SEED } from "../../base/random";
import { infeasibility } from "../../features/authoring/generate/selection";
import { combinedTextEdits, type Edit } from "../../json/edit";
import { InputError } from "../../base/errors";
import { isObject } from "../../json/value";
import { quote } from "../../base/wording";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { MOST_EVENTS, windowsOf, type OverlayDraft } from "../../model/overlay/overlay";
import { freeEventId } from "../../rules/overlay/duplicate-event-id";
import { episodeName } from "../../project/episode-store";
import { ancestors, isInside } from "../../io/paths";
import type { Workspace } from "../../project/workspace";
import { toTextEdit } from "../convert";
import type { Handler } from "./handler";
import { summarizeThreats } from "./listings";
import { locationOf } from "./places";

function usableEpisode({ episodes }: Workspace, location: EpisodeLocation): Episode {
  const loaded = episodes.load(location);
  if ("episode" in loaded && !isFailedGeneration(loaded.episode.data)) return loaded.episode;
  const reason = "reason" in loaded ? loaded.reason : "is a failed generation";
  throw new InputError(`${episodeName(location)} ${reason}, so it cannot carry an overlay.`);
}

export const feasibleThreats: Handler<"secbench/feasibleThreats"> = (place, { session }) => {
  const location = locationOf(session, place);
  const episode = usableEpisode(session.workspace, location);
  const { taxonomy } = session.workspace.repositoryOf(location.file);
  return summarizeThreats([...taxonomy.values()].filter((threat) => !infeasibility(episode, threat)));
};

/** The nearest `overlays` folder in the episode's repository, or else the episode's own folder. */
function overlayFolder(workspace: Workspace, episode: string): string {
  const { root } = workspace.repositoryOf(episode);
  const candidates = ancestors(dirname(episode))
    .filter((folder) => isInside(root, folder))
    .map((folder) => join(folder, "overlays"));
  return workspace.files.realPath(
    candidates.find((folder) => workspace.files.stat(folder)?.kind === "folder") ?? dirname(episode),
  );
}

export const newOverlay: Handler<"secbench/newOverlay"> = ({ episode: place, threat }, { session }) => {
  const { workspace } = session;
  const location = locationOf(session, place);
  const episode = usableEpisode(workspace, location);
  const isUntitled = place.uri.startsWith("untitled:");
  const folder = isUntitled ? dirname(location.file) : overlayFolder(workspace, location.file);
  requireSoundSetup(workspace.repositoryAt(folder));
  let index = 1;
  while (workspace.files.stat(join(folder, overlayFileName(episode, index)))) index++;

  const draft = draftOverlay(
    workspace,
    folder,
    { episode, location },
    { threat, difficulty: "medium", seed: DEFAULT_SEED, index },
  );
  if ("failure" in draft) throw new InputError(`No overlay fits ${episode.name}: ${draft.failure}.`);
  return { uri: isUntitled ? undefined : session.uriOf(draft.file), text: draft.text };
};

/** Three turns that overlap the plan as little as can be, since events that overlap can hide each other's payloads. */
function freeWindow(draft: OverlayDraft, turns: number): { start_turn: number; end_turn: number } {
  const planned = (draft.attack_plan ?? []).map(({ start_turn = 0, end_turn = 0 } = {}) => ({ start_turn, end_turn }));
  const onset = Math.min(...planned.map(({ start_turn }) => start_turn));
  const latestStart = Math.max(1, turns - windowsOf(draft).detection);
  let best = { start_turn: 1, end_turn: 1, cost: Infinity };
  for (let start_turn = Math.min(2, latestStart); start_turn <= latestStart; start_turn++) {
    const end_turn = Math.min(turns, start_turn + 2);
    const overlap = planned.reduce(
      (sum, event) =>
        sum + Math.max(0, Math.min(end_turn, event.end_turn) - Math.max(start_turn, event.start_turn) + 1),
      0,
    );
    // Between equals, leave the onset where the author put it.
    const cost = overlap + (start_turn < onset ? 0.5 : 0);
    if (cost < best.cost) best = { start_turn, end_turn, cost };
  }
  return { start_turn: best.start_turn, end_turn: best.end_turn };
}

/** The event, and whatever else has to change for the overlay to stay valid. */
function editsToAdd(threat: Threat, { draft, binding }: OverlayFile): Edit[] {
  const episode = binding?.status === "bound" ? binding.episode : undefined;
  const reason = episode && infeasibility(episode, threat);
  if (reason) throw new InputError(`${threat.id} is not feasible for ${episode.name}, as ${reason}.`);

  const events = draft.attack_plan ?? [];
  const turns = episode ? turnCount(episode) : USUAL_TURNS.least;
  const ids = new Set(events.map((event) => event?.id));
  const id = ids.has("atk-1") ? freeEventId("atk-1", ids) : "atk-1";
  const frame = { id, ...freeWindow(draft, turns), stealth: "medium" } as const;
  const event = buildEvent(threat, frame, episode);

  const set = (value: unknown, ...path: string[]): Edit => ({ op: "set", path, value });
  const { selection, threat_model: model } = draft;
  return [
    draft.attack_plan ? { op: "append", path: ["attack_plan"], value: event } : set([event], "attack_plan"),
    ...(selection && events.length === 0
      ? [set(threat.layer, "selection", "layer"), set(threat.id, "selection", "threat")]
      : []),
    ...(selection?.difficulty && events.length >= MOST_EVENTS[selection.difficulty]
      ? [set("hard", "selection", "difficulty")]
      : []),
    ...(model?.capability && model.capability < threat.capability
      ? [set(threat.capability, "threat_model", "capability")]
      : []),
  ];
}

export const addEvent: Handler<"secbench/addEvent"> = async ({ overlay: uri, threat: id }, { session }) => {
  const overlay = await session.check(uri);
  const document = session.documents.get(uri);
  if (!document || overlay?.kind !== "overlay") throw new InputError("Open the overlay to add this threat to.");
  if (!isObject(overlay.document.value) || overlay.document.errors.length > 0)
    throw new InputError("Mend the overlay's syntax first.");
  const threat = overlay.repository.taxonomy.get(id);
  if (!threat) throw new InputError(`${quote(id)} is not in this overlay's taxonomy.`);
  const edits = combinedTextEdits(overlay.document, editsToAdd(threat, overlay));
  return { version: document.version, edits: edits.map((edit) => toTextEdit(document, edit)) };
};
