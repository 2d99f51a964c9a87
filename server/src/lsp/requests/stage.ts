import { chartNumbers, mapFlight, scenesOfSides, sidesOf } from "../../features/preview";
import { parseDocument } from "../../json/document";
import { formatFile } from "../../json/layout";
import { asNumber, member } from "../../json/value";
import { perEpisode } from "../../model/episode/episode";
import type { LoadedScenario } from "../../project/load-scenario";
import type { EpisodeLayout, NetworkQuality, Pictures, Range, Stage } from "../../protocol/types";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { type Scenario } from "../../simulation/scenario";
import { sceneOn } from "../../simulation/staging";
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

function picturesOf(scenario: Scenario): Pictures {
  const scenes = scenesOfSides(scenario);
  return { map: mapFlight(scenario.episode, scenes), ...chartNumbers(scenes) };
}

function networkOn(scenario: Scenario, turn: number): NetworkQuality {
  const { network } = sceneOn(scenario, turn);
  const measure = (key: string) => asNumber(member(network, key));
  return { latencyMs: measure("lat_ms"), lossPct: measure("loss_pct"), throughputMbps: measure("throughput_mbps") };
}

export function describeStage(
  session: Session,
  { scenario, episodeLocation: location }: LoadedScenario,
  withPictures: boolean,
): Stage {
  const { episode, events } = scenario;
  const { dialogue } = episode.data;
  const line = (location.line ?? 1) - 1;
  const layout = layOut(session.workspace.episodes.text(location), dialogue.length, line);
  const isCramped = layout.turns.some(
    ({ start }, index) => start.line === (layout.turns[index - 1] ?? layout.episode).start.line,
  );
  const { clean, twin } = sidesOf(scenario);
  return {
    fingerprint: fingerprintOf(identityOf(scenario)),
    episode: {
      uri: session.uriOf(location.file),
      line,
      name: episode.name,
      layout,
      formatted: isCramped ? formattedCopy(episode) : undefined,
    },
    turns: dialogue.map(({ speaker, intent }, index) => ({
      turn: index + 1,
      speaker,
      intent: intent ?? "",
      network: { clean: networkOn(clean, index + 1), injected: networkOn(scenario, index + 1) },
    })),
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
