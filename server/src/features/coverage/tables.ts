import { count, joinWords } from "../../base/wording";
import { FRAMEWORK_KEYS, FRAMEWORKS } from "../../model/catalog/frameworks";
import { ORIGIN_LABELS } from "../../model/catalog/taxonomy";
import { percent, tableOf, type TableDocument } from "../../output/tables/document";
import type { Coverable, Coverage } from "./measure";

const everyItem = <Item>({ covered, missing }: Coverable<Item>) => [...covered, ...missing];

const THREAT_SHARE = {
  Overlays: ({ overlays }: { overlays: number }) => overlays,
  "Threats covered": ({ threats_covered }: { threats_covered: number }) => threats_covered,
  Threats: ({ threats }: { threats: number }) => threats,
};

/** `uncounted` are the overlays that were left out for their errors. Without `isDetailed`, only the gaps are named. */
export function coverageTables(coverage: Coverage, uncounted: readonly string[], isDetailed: boolean): TableDocument {
  const { threats, layers, difficulties, weaknesses, red_articles, unknown_threats, duplicates } = coverage;
  const dimensions = Object.entries<Coverable>({
    Threats: threats,
    Layers: layers,
    Difficulties: difficulties,
    Weaknesses: weaknesses,
    "RED articles": red_articles,
    "ATLAS techniques": coverage.atlas,
    "OWASP agentic risks": coverage.owasp,
  });
  const summary = tableOf("Summary", dimensions, {
    Kind: ([kind]) => kind,
    Covered: ([, { covered }]) => covered.length,
    Missing: ([, { missing }]) => missing.length,
    Share: ([, { covered, missing }]) => percent(covered.length / (covered.length + missing.length)),
  });

  const overviews = [
    tableOf("Layers", everyItem(layers), { Layer: ({ id }) => id, ...THREAT_SHARE }),
    tableOf("Difficulties", everyItem(difficulties), { Difficulty: ({ id }) => id, Overlays: THREAT_SHARE.Overlays }),
    tableOf(
      "RED articles",
      everyItem(red_articles),
      { Article: ({ id }) => `3(3)(${id})`, Name: ({ name }) => name, ...THREAT_SHARE },
      [
        "The built-in threats' articles of the Radio Equipment Directive are model-labelled, and no evidence of conformity.",
      ],
    ),
  ];
  const itemsOf = <Item>(dimension: Coverable<Item>) => (isDetailed ? everyItem(dimension) : dimension.missing);
  const lists = [
    tableOf(
      isDetailed ? "Threats" : "Missing threats",
      itemsOf(threats),
      {
        Threat: ({ id }) => id,
        Layer: ({ layer }) => layer,
        Origin: ({ origin }) => origin,
        ...(isDetailed && { Overlays: THREAT_SHARE.Overlays }),
      },
      itemsOf(threats).some(({ origin }) => origin === "extended")
        ? [`Extended threats are ${ORIGIN_LABELS.extended}.`]
        : [],
    ),
    tableOf(isDetailed ? "Weaknesses" : "Missing weaknesses", itemsOf(weaknesses), {
      Weakness: ({ id }) => id,
      ...(isDetailed && { Overlays: THREAT_SHARE.Overlays, "As primary": ({ as_primary }) => as_primary }),
      Name: ({ name }) => name,
    }),
    ...FRAMEWORK_KEYS.map((key) =>
      tableOf(
        `${isDetailed ? "" : "Missing from "}${FRAMEWORKS[key].title}`,
        itemsOf(coverage[key]),
        {
          Id: ({ id }) => id,
          Name: ({ name }) => name,
          ...(isDetailed ? THREAT_SHARE : { Threats: THREAT_SHARE.Threats }),
        },
        ["The built-in threats' ids are model-labelled."],
      ),
    ),
    tableOf("Threats outside the taxonomy", unknown_threats, {
      Threat: ({ id }) => id,
      Overlays: THREAT_SHARE.Overlays,
    }),
    tableOf(
      "Duplicates",
      duplicates.flatMap(([first = "", ...others]) => others.map((file) => ({ file, first }))),
      { Overlay: ({ file }) => file, "Same test as": ({ first }) => first },
    ),
  ];

  const leftOut = `${count(uncounted.length, "overlay")} left out for errors, such as ${uncounted[0] ?? ""}. Run secbench lint.`;
  return {
    title: `Coverage of ${count(coverage.overlays, "overlay")}`,
    notes: [
      `${count(duplicates.length, "group")} of duplicates.`,
      ...(coverage.domains.length > 0 ? [`Only threats that fit ${joinWords(coverage.domains)} are counted.`] : []),
    ],
    warnings: uncounted.length > 0 ? [leftOut] : [],
    tables: [summary, ...overviews, ...lists.filter(({ rows }) => rows.length > 0)],
  };
}
