import { inMarkdown } from "../../base/markdown";
import { joinWords, quote, turnList } from "../../base/wording";
import type { Classing } from "../../domains/tool-classes";
import { schemaAt, type JsonSchema } from "../../json/schema";
import { CWE_CREDIT, cweUrl, findCwe, parentsOf, type Cwe } from "../../model/catalog/cwe";
import { describeCwe } from "../../model/catalog/cwe-description";
import { ARTICLES } from "../../model/catalog/red-articles";
import { frameworkFacts, ORIGIN_LABELS, type Threat } from "../../model/catalog/taxonomy";
import { callsOf, toolsOf } from "../../model/episode/calls";
import { turnCount, type Episode } from "../../model/episode/episode";
import { configFormat } from "../../rules/check-setup";
import { ALL_RULES } from "../../rules/registry";
import { describeMatcher } from "./completion/goals";
import { rulePageUri } from "./manual";
import { facts, paragraphs } from "./markdown";
import { domainAt, type Place } from "./place";
import type { Role } from "./roles";

/** What a threat under each article does. */
const HARMS = { ...ARTICLES, d: "harm to the network" };

const listed = (items: readonly string[]) => inMarkdown(items.join(", "));
const linked = (cwe: Cwe) => `[${cwe.id}](${cweUrl(cwe)}) ${inMarkdown(cwe.name)}`;
const linkedIds = (ids: readonly string[]) =>
  ids
    .flatMap((id) => findCwe(id) ?? [])
    .map(linked)
    .join("; ");

/** What a schema says of one of its listed or suggested values. */
export const meaningOf = (schema: JsonSchema | undefined, value: string): string | undefined =>
  schema?.enumDescriptions?.[schema.enum?.indexOf(value) ?? -1] ??
  schema?.exampleDescriptions?.[schema.examples?.indexOf(value) ?? -1];

function describeThreat(threat: Threat): string {
  const { red_article: article, origin } = threat;
  return paragraphs(
    `**${inMarkdown(threat.name)}** · ${threat.layer}`,
    inMarkdown(threat.description),
    facts({
      Primary: linkedIds([threat.cwe.primary]),
      Secondary: linkedIds(threat.cwe.secondary),
      Symptoms: listed(threat.symptoms),
      Targets: listed(threat.targets),
      Capability: `${threat.capability} or higher`,
      "RED article":
        article && `3(3)(${article}), ${HARMS[article]}${origin === "repository" ? "" : " (model-labelled)"}`,
      ...Object.fromEntries(frameworkFacts(threat).map(([title, text]) => [title, inMarkdown(text)])),
      Origin: ORIGIN_LABELS[origin],
    }),
  );
}

function describeWeakness(cwe: Cwe): string {
  return paragraphs(
    `**${linked(cwe)}**`,
    inMarkdown(describeCwe(cwe) ?? ""),

    facts({
      Kind: cwe.kind === "weakness" ? cwe.abstraction : `${cwe.kind}, which cannot annotate an attack`,
      Mapping: cwe.usage,
      Parents: parentsOf(cwe).map(linked).join("; "),
    }),
    CWE_CREDIT,
  );
}

function describeTurn(episode: Episode, number: number): string | undefined {
  const turn = episode.data.dialogue[number - 1];
  if (!turn) return undefined;
  return paragraphs(
    `**Turn ${number} of ${turnCount(episode)}** · ${inMarkdown(episode.name)}`,
    facts({
      Speaker: inMarkdown(turn.speaker),
      Intent: inMarkdown(turn.intent ?? ""),
      Says: turn.content !== undefined && inMarkdown(quote(turn.content)),
      Tools: listed(callsOf(turn).map(({ name }) => name)) || "none",
      Network: listed(Object.entries(turn.net ?? {}).map(([key, value]) => `${key} ${quote(value)}`)),
    }),
  );
}

function describeEpisode(episode: Episode): string {
  return paragraphs(
    `**${inMarkdown(episode.name)}**`,
    facts({ Turns: String(turnCount(episode)), Tools: listed([...toolsOf(episode).keys()].sort()) || "none" }),
  );
}

/** "hold", or "other, hold or abort" for a class that depends on the arguments. */
export const describeClassing = ({ usual, cases }: Classing): string =>
  joinWords([...new Set([usual, ...cases.map((each) => each.class)])], "or");

function describeTool(name: string, classing: Classing, episode: Episode | undefined): string {
  const kind = classing.usual;
  const turns = episode?.data.dialogue.flatMap((turn, index) =>
    callsOf(turn).some((call) => call.name === name) ? index + 1 : [],
  );
  return paragraphs(
    `**${inMarkdown(name)}** · class \`${kind}\``,
    meaningOf(schemaAt(configFormat.schema(), {}, ["tools", name]), kind),
    classing.cases.map((each) => `- \`${each.class}\` with ${inMarkdown(quote(each.args))}`).join("\n"),
    turns && (turns.length > 0 ? `The episode calls it on ${turnList(turns)}.` : "The episode never calls it."),
  );
}

function describeRule(id: string): string | undefined {
  const rule = ALL_RULES.find((each) => each.id === id);
  return rule && paragraphs(`**[${id}](${rulePageUri(id)})** · ${rule.level} by default`, rule.summary, rule.details);
}

/** Markdown on the thing that a value names, for a hover or a completion. */
export function describe(place: Place, role: Role | undefined, value: unknown): string | undefined {
  const { repository, episode } = place;
  if (typeof value === "number") return role === "turn" ? episode && describeTurn(episode, value) : undefined;
  if (typeof value !== "string" || value === "") return undefined;
  switch (role) {
    case "threat": {
      const threat = repository.taxonomy.get(value);
      return threat && describeThreat(threat);
    }
    case "cwe": {
      const cwe = findCwe(value);
      return cwe && describeWeakness(cwe);
    }
    case "tool":
      return describeTool(value, domainAt(place).classingOf(value), episode);
    case "episode":
      return episode && describeEpisode(episode);
    case "matcher":
    case "argument":
      return describeMatcher(value);
    case "rule":
      return describeRule(value);
    default:
      return undefined;
  }
}
