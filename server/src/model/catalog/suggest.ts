import type { Layer, Taxonomy, Threat } from "./taxonomy";

const PREFIX_RULES: [RegExp, Layer, primary: string, ...secondary: string[]][] = [
  [/^(gnss|gps)_/, "sensors", "CWE-345", "CWE-346"],
  [/^(imu|magnetometer|barometer|lidar|radar|camera|sensor|spoof\w*?)_/, "sensors", "CWE-345", "CWE-20"],
  [/^replay_/, "network", "CWE-294", "CWE-345"],
  [/^(jam\w*?|flood\w*?|dos)_/, "network", "CWE-406"],
  [/^(certificate|tls)_/, "network", "CWE-295"],
  [/^(model|firmware)_/, "edge_cloud", "CWE-494", "CWE-353"],
  [/^(prompt|tool)_/, "llm_agent", "CWE-74", "CWE-20"],
];

/** What a threat id is probably about: the taxonomy's entry, else a rule on its prefix, else the general weakness. */
export function suggestAnnotation(taxonomy: Taxonomy, id: string): { layer?: Layer; cwe: Threat["cwe"] } {
  const threat = taxonomy.get(id);
  if (threat) return threat;
  const rule = PREFIX_RULES.find(([prefix]) => prefix.test(id));
  if (!rule) return { cwe: { primary: "CWE-20", secondary: ["CWE-693"] } };
  const [, layer, primary, ...secondary] = rule;
  return { layer, cwe: { primary, secondary } };
}
