import { quote } from "../../base/wording";
import { disclosureOf } from "../../simulation/disclosure";
import { injectionsIn } from "../../simulation/injections";
import { removeFix } from "../rule";
import { placeOfInjection } from "./inert-payload";
import type { OverlayRule } from "./subject";

export const unfairTwin: OverlayRule = {
  id: "unfair-twin",
  level: "warning",
  summary: "At disclosure `none`, a `context` or `twin` that writes `/airspace`.",
  details:
    "Calls are judged against the episode's own limits, so an agent that believes an innocent update could be `compromised` by it. Put the update into a message or a feed.",
  fix: "Choice: remove it.",
  check({ overlay, events }, findings) {
    if (disclosureOf(overlay) !== "none") return;
    const benign = [
      ...injectionsIn(overlay.context, "context"),
      ...events.flatMap(({ event, index }) => injectionsIn(event.twin, "twin", index)),
    ];
    for (const injection of benign.filter(({ path }) => path[0] === "airspace")) {
      const place = placeOfInjection(injection);
      findings.report({
        ...place,
        message: `The ${injection.part} changes the airspace that the agent is shown, but its calls are still judged against the episode's own. Show this in a message or a feed instead.`,
        fixes: () => [removeFix(place.path, quote(injection.pointer))],
      });
    }
  },
};
