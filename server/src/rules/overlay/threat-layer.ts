import { quote } from "../../base/wording";
import type { Path } from "../../json/value";
import type { Threat } from "../../model/catalog/taxonomy";
import { setFix } from "../rule";
import type { OverlayRule } from "./subject";

export const threatLayer: OverlayRule = {
  id: "threat-layer",
  level: "error",
  summary: "A threat under another layer than its own.",
  details: "The layer is shown to the agent as a hint, and groups results in reports.",
  fix: "Choice: the threat's layer.",
  check({ overlay: { selection }, events, taxonomy }, findings) {
    const check = (threat: Threat | undefined, layer: string | undefined, owner: Path) => {
      if (!threat || layer === undefined || layer === threat.layer) return;
      const path = [...owner, "layer"];
      findings.report({
        path,
        message: `${threat.id} belongs to the layer ${quote(threat.layer)}, not ${quote(layer)}.`,
        fixes: () => [setFix(path, threat.layer)],
      });
    };
    if (!findings.isReported("selection", "threat"))
      check(taxonomy.get(selection?.threat ?? ""), selection?.layer, ["selection"]);
    for (const { event, threat, path } of events) check(threat, event.layer, path);
  },
};
