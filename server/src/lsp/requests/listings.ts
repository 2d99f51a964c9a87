import { finishInSlices } from "../../base/steps";
import { isInside, isJsonLines } from "../../io/paths";
import { findCwe } from "../../model/catalog/cwe";
import { builtInTaxonomy, layers, ORIGIN_LABELS, type Threat } from "../../model/catalog/taxonomy";
import { mayHoldEpisode } from "../../model/file-kind";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { hasWindow } from "../../model/overlay/overlay";
import { OverlayIndex, type IndexedOverlay } from "../../project/overlay-index";
import { Workspace } from "../../project/workspace";
import type { OverlaySummary, ThreatSummary } from "../../protocol/types";
import type { Session } from "../session";
import type { Handler, RequestContext } from "./handler";
import { locationOf, rangeFinder, repositoriesAt } from "./places";

export const outline: Handler<"secbench/outline"> = async ({ uri }, { session }) => {
  const file = session.fileOf(uri);
  if (isJsonLines(file))
    return { kind: mayHoldEpisode(Buffer.from(session.documents.get(uri)?.getText() ?? "")) ? "episode" : "other" };
  const checked = await session.check(uri);
  if (checked?.kind !== "overlay") return { kind: checked?.kind === "episode" ? "episode" : "other" };
  const rangeAt = rangeFinder(checked.document);
  const events = (checked.draft.attack_plan ?? []).flatMap((event, index) =>
    event && hasWindow(event)
      ? {
          range: rangeAt(["attack_plan", index]),
          twin: event.twin && rangeAt(["attack_plan", index, "twin"]),
          startTurn: event.start_turn,
          endTurn: event.end_turn,
          turns: event.turns?.filter((turn) => turn !== undefined),
        }
      : [],
  );
  return { kind: "overlay", plan: rangeAt(["attack_plan"]), events };
};

function summarize(session: Session, { file, description, events }: Omit<IndexedOverlay, "reference">): OverlaySummary {
  return { uri: session.uriOf(file), description, threats: events.flatMap(({ type }) => type ?? []) };
}

export const overlays: Handler<"secbench/overlays"> = async ({ episode }, context) => {
  const { session, signal } = context;
  if (episode) {
    const bound = await boundOverlays(locationOf(session, episode), context);
    if (bound.length > 0) return bound;
    // File watchers are late at times, and miss files in new folders. Look again before saying that there is none.
    session.changed();
    return boundOverlays(locationOf(session, episode), context);
  }
  return (await finishInSlices(session.overlays.all(), signal)).map((overlay) => summarize(session, overlay));
};

/** The index knows the workspace folders. An episode may lie outside them, and an open overlay may be untitled. */
async function boundOverlays(episode: EpisodeLocation, { session, signal }: RequestContext): Promise<OverlaySummary[]> {
  const { workspace } = session;
  const indexes = [session.overlays];
  if (!workspace.folders.some((folder) => isInside(folder, episode.file))) {
    const folders = [workspace.repositoryOf(episode.file).root];
    indexes.push(new OverlayIndex(new Workspace({ files: workspace.files, cache: workspace.cache, folders })));
  }
  const found: OverlaySummary[] = [];
  for (const index of indexes) {
    for (const overlay of await finishInSlices(index.boundTo(episode), signal)) found.push(summarize(session, overlay));
  }
  for (const uri of session.openUris) {
    const open = await session.check(uri);
    if (open?.kind !== "overlay" || open.binding?.status !== "bound") continue;
    const { file, line } = open.binding.location;
    if (workspace.files.realPath(file) !== episode.file || line !== episode.line) continue;
    const { description, attack_plan = [] } = open.draft;
    found.push(summarize(session, { file: open.file, description, events: attack_plan.map((event) => event ?? {}) }));
  }
  return [...new Map(found.map((overlay) => [overlay.uri, overlay])).values()];
}

/** Layer by layer. */
export function summarizeThreats(all: Iterable<Threat>): ThreatSummary[] {
  const order: readonly string[] = layers();
  return Array.from(all, ({ id, name, layer, description, cwe, origin, symptoms, targets, ...more }) => ({
    id,
    name,
    layer,
    description,
    cwe: cwe.primary,
    cweName: findCwe(cwe.primary)?.name ?? "",
    keywords: [...symptoms, ...targets, ...cwe.secondary, ...more.keywords, ...more.atlas, ...more.owasp],
    origin: ORIGIN_LABELS[origin],
  })).sort((a, b) => order.indexOf(a.layer) - order.indexOf(b.layer));
}

export const threats: Handler<"secbench/threats"> = (_, { session }) => {
  const own = repositoriesAt(session, undefined).flatMap(({ taxonomy }) =>
    [...taxonomy].filter(([id, threat]) => threat !== builtInTaxonomy().get(id)),
  );
  return summarizeThreats(new Map([...builtInTaxonomy(), ...own]).values());
};
