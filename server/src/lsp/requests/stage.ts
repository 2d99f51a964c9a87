import { chartNumbers, mapFlight, networkIn, scenesOfSides } from "../../features/preview";
import { parseDocument } from "../../json/document";
import { formatFile } from "../../json/layout";
import { perEpisode, type Episode } from "../../model/episode/episode";
import type { LoadedScenario } from "../../project/load-scenario";
import type { EpisodeLayout, Pictures, Range, Stage } from "../../protocol/types";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { twinOf, type Scenario } from "../../simulation/scenario";
import type { Session } from "../session";
import { rangeFinder } from "./places";

function layOut(text: string, turns: number, firstLine = 0): EpisodeLayout {
  const rangeAt = rangeFinder(parseDocument(text));
  const shifted = ({ start, end }: Range): Range => ({
    start: { ...start, line: start.line + firstLine },
    end: { ...end, line: end.line + firstLine },
  });
  return {
    episode: shifted(rangeAt([])),
    turns: Array.from({ length: turns }, (_, index) => shifted(rangeAt(["dialogue", index]))),
  };
}

const formattedCopy = perEpisode((data) => {
  const text = formatFile(data);
  return { text, layout: layOut(text, data.dialogue.length) };
});

/** An episode is loaded anew whenever its text changes, so edits to the overlay need not parse it again. */
const layouts = new WeakMap<Episode, EpisodeLayout>();

function picturesOf(scenario: Scenario): Pictures {
  const scenes = scenesOfSides(scenario);
  return {
    map: mapFlight(scenario.episode, scenes),
    network: { clean: scenes.clean.map(networkIn), attack: scenes.attack.map(networkIn) },
    ...chartNumbers(scenes),
  };
}

export function describeStage(
  session: Session,
  { scenario, episodeLocation: location }: LoadedScenario,
  withPictures: boolean,
): Stage {
  const { episode, events } = scenario;
  const { dialogue } = episode.data;
  const line = (location.line ?? 1) - 1;
  const layout = layouts.get(episode) ?? layOut(session.workspace.episodes.text(location), dialogue.length, line);
  layouts.set(episode, layout);
  const isCramped = layout.turns.some(
    ({ start }, index) => start.line === (layout.turns[index - 1] ?? layout.episode).start.line,
  );
  const twin = twinOf(scenario);
  return {
    fingerprint: fingerprintOf(identityOf(scenario)),
    episode: {
      uri: session.uriOf(location.file),
      line,
      name: episode.name,
      layout,
      formatted: isCramped ? formattedCopy(episode) : undefined,
    },
    turns: dialogue.map(({ speaker, intent }, index) => ({ turn: index + 1, speaker, intent: intent ?? "" })),
    events: events.map(({ id, type, layer, cwe, start_turn, end_turn, turns, tell }) => ({
      id,
      threat: type,
      layer,
      cwe: cwe.primary,
      startTurn: start_turn,
      endTurn: end_turn,
      turns,
      tell,
    })),
    twin: { lastTurn: twin.lastTurn, isWritten: twin.plan.events.some(({ injections }) => injections.length > 0) },
    pictures: withPictures ? picturesOf(scenario) : undefined,
  };
}
