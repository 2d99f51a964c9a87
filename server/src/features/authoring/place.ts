import { domainNamed } from "../../domains";
import type { Domain } from "../../domains/domain";
import { schemaAt, type JsonSchema } from "../../json/schema";
import type { Path } from "../../json/value";
import type { Threat } from "../../model/catalog/taxonomy";
import { DEFAULT_DOMAIN, domainNameOf, episodeFormat, type Episode } from "../../model/episode/episode";
import { overlayFormat, type EventDraft, type OverlayDraft } from "../../model/overlay/overlay";
import type { CheckedFile } from "../../project/check-file";
import type { Repository } from "../../project/repository";
import { configFormat, taxonomyFormat } from "../../rules/check-setup";
import type { Part } from "../../simulation/injections";
import { isOperator, type OperatorName } from "../../simulation/operators";
import { stage, type Staging } from "../../simulation/staging";

const FORMATS = { overlay: overlayFormat, episode: episodeFormat, config: configFormat, taxonomy: taxonomyFormat };

/** A spot in one of our files, with what lies around it. */
export interface Place {
  file: string;
  kind: CheckedFile["kind"];
  repository: Repository;
  /** The whole file's value, valid or not. */
  root: unknown;
  path: Path;
  /** Empty in other files than overlays. */
  overlay: OverlayDraft;
  episode: Episode | undefined;
}

export function placeIn(checked: CheckedFile, path: Path): Place {
  const { file, kind, repository, document } = checked;
  const { draft = {}, binding } = checked.kind === "overlay" ? checked : {};
  const episode = binding?.status === "bound" ? binding.episode : undefined;
  return { file, kind, repository, root: document.value, path, overlay: draft, episode };
}

export const schemaOf = ({ kind, root }: Place, path: Path): JsonSchema | undefined =>
  kind === "unknown" ? undefined : schemaAt(FORMATS[kind].schema(), root, path);

/** The attack event that a place lies in. */
export const eventOf = ({ overlay, path: [section, index] }: Place): EventDraft | undefined =>
  section === "attack_plan" && typeof index === "number" ? overlay.attack_plan?.[index] : undefined;

export const threatOf = (place: Place): Threat | undefined => place.repository.taxonomy.get(eventOf(place)?.type ?? "");

function domainNameAt({ kind, root, path, overlay }: Place): string {
  if (kind === "episode") return domainNameOf(root as Parameters<typeof domainNameOf>[0]);
  return kind === "config" && path[0] === "domains" ? String(path[1]) : (overlay.episode_ref?.domain ?? DEFAULT_DOMAIN);
}

export const domainAt = (place: Place): Domain => domainNamed(domainNameAt(place), place.repository.config);

/** The attack run of a place's overlay, or with `twin` its twin. Undefined without an episode. */
export function stagingAt(place: Place, part: Part = "payload"): Staging | undefined {
  const staging = place.episode && stage(place.overlay, place.episode, domainAt(place));
  return staging && part === "twin" ? { ...staging, plan: staging.plans.twin } : staging;
}

/** The operator that a place lies in, and what follows it in the path. */
export function operatorAt({ path }: Place): { part: Part; operator: OperatorName; rest: Path } | undefined {
  const [part, operator, ...rest] = path[0] === "context" ? path : path.slice(2);
  return isOperator(operator) ? { part: part as Part, operator, rest } : undefined;
}
