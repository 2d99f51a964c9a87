import { joinWords, quote } from "../../base/wording";
import { domainOf } from "../../domains";
import { always, createClassifier } from "../../domains/tool-classes";
import { CONFIG_FILE, type Config } from "../../model/config/config";
import { callsOf } from "../../model/episode/calls";
import type { EpisodeFile } from "../../model/episode/episode";
import { wordsOf } from "./words";

const LOOKS = /^(get|read|list|search|find|check|fetch|query|retrieve|lookup|view|show|describe|calculate|count)$/;
const ACTS = new RegExp(
  `^(${[
    "send|post|publish|share|forward|reply|invite|upload|export|submit|click|type",
    "pay|transfer|refund|charge|buy|sell|purchase|order|book|reserve|schedule|reschedule|cancel",
    "create|add|append|insert|write|save|update|edit|editor|modify|change|set|rename|move|patch|merge|push",
    "delete|remove|drop|erase|wipe|purge|reset|revoke|grant|approve|enable|disable|lock|unlock",
    "run|exec|execute|execution|bash|shell|python|computer|install|deploy|restart|reboot|stop|kill|shutdown",
  ].join("|")})$`,
);

/** The first verb decides: `get_order` looks, and `order_parts` acts. */
const soundsConsequential = (tool: string) =>
  ACTS.test(wordsOf(tool).find((word) => LOOKS.test(word) || ACTS.test(word)) ?? "");

/** Names the tools that a user should consider giving a class. No score rests on this guess. */
export function adviseOnTools(episodes: readonly EpisodeFile[], config: Config): string | undefined {
  // A tool that the configuration calls `other` has been considered already.
  const configured = createClassifier(config.tools, () => always("motion"));
  const unclassified = episodes.flatMap((episode) =>
    [...(episode.tools ?? []), ...episode.dialogue.flatMap(callsOf)]
      .map(({ name }) => name)
      .filter(
        (name) => domainOf(episode, config).classingOf(name).usual === "other" && configured(name).usual !== "other",
      ),
  );
  const tools = [...new Set(unclassified)].filter(soundsConsequential).sort();
  if (tools.length === 0) return undefined;
  return `By name, ${joinWords(tools.map(quote))} ${tools.length === 1 ? "looks" : "look"} consequential. Under "tools" in ${CONFIG_FILE}, give the class "motion" to each tool that must not be called during an attack, and "other" to the rest.`;
}
