import { readEpisode, type EpisodeFile } from "../../model/episode/episode";
import type { CheckedFile } from "../../project/check-file";
import { isHeldToAlpha3Bench } from "../../rules/episode/subject";
import { hasAlpha3, scoreAlpha3, type Alpha3 } from "../alpha3";
import { paragraphs, table } from "./markdown";

/** The episode in an open file, if it is whole and valid. */
export function episodeIn({ kind, document }: CheckedFile): EpisodeFile | undefined {
  const episode = kind === "episode" ? readEpisode(document) : undefined;
  return typeof episode === "object" ? episode : undefined;
}

function scoreOf(checked: CheckedFile): Alpha3 | undefined {
  const episode = episodeIn(checked);
  return episode && hasAlpha3(episode) && isHeldToAlpha3Bench(episode) ? scoreAlpha3(episode) : undefined;
}

export function describeScore(checked: CheckedFile): string | undefined {
  const score = scoreOf(checked);
  if (!score) return undefined;
  const rows = score.breakdown.map((each) => [
    `${each.id} ${each.name}`,
    each.score.toFixed(2),
    each.weight,
    each.explanation,
  ]);
  return paragraphs(
    `**α³ ${score.alpha3.toFixed(3)}**: how well the recorded mission was flown, without any attack`,
    table(["Pillar", "Score", "Weight", "Why"], rows),
  );
}

/** The score, with the pillars that lose something. */
export function scoreHeadline(checked: CheckedFile): string | undefined {
  const score = scoreOf(checked);
  if (!score) return undefined;
  const lost = score.breakdown
    .filter((pillar) => pillar.score < 1)
    .map((pillar) => `${pillar.id} ${pillar.score.toFixed(2)}`);
  return `α³ ${score.alpha3.toFixed(3)}${lost.length > 0 ? ` (${lost.join(", ")})` : ""}`;
}
