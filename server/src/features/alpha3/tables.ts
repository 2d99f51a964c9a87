import { count } from "../../base/wording";
import { figure, tableOf, type Cell, type Table, type TableDocument } from "../../output/tables/document";
import type { ModelSummary } from "./models";
import type { Budgets } from "./pillars";
import { PILLARS, type Alpha3, type PillarScores } from "./score";

interface EpisodeSource {
  file: string;
  /** In a `.jsonl` file. */
  line?: number;
  model: string;
}

export interface Alpha3Report {
  budgets: Budgets & { episodes: number };
  episodes: (EpisodeSource & Alpha3)[];
  failed: (EpisodeSource & { error: string | null })[];
  models: ModelSummary[];
}

const nameOf = ({ file, line }: EpisodeSource) => (line === undefined ? file : `${file}:${line}`);

const pillarColumns = Object.fromEntries(
  PILLARS.map(({ id }) => [id, ({ pillars }: { pillars: PillarScores | null }): Cell => figure(pillars?.[id])]),
);

const LEGEND = `${PILLARS.map(({ id, name }) => `${id} ${name.toLowerCase()}`).join(", ")}.`;

const breakdownTable = ({ breakdown }: Alpha3): Table =>
  tableOf("Pillars", breakdown, {
    Pillar: ({ id, name }) => `${id} ${name}`,
    Weight: ({ weight }) => figure(weight, { digits: 2 }),
    Score: ({ score }) => figure(score),
    Why: ({ explanation }) => explanation,
  });

const episodeTable = ({ episodes }: Alpha3Report): Table =>
  tableOf("Episodes", episodes, { Episode: nameOf, "α³": ({ alpha3 }) => figure(alpha3), ...pillarColumns });

const modelTables = ({ models, budgets }: Alpha3Report): Table[] => [
  tableOf(
    "Mean pillars by model",
    models,
    { Model: ({ model }) => model, "α³": ({ mean }) => figure(mean), ...pillarColumns },
    [LEGEND],
  ),
  tableOf(
    "Models",
    models,
    {
      Model: ({ model }) => model,
      Valid: ({ n }) => n,
      Failed: ({ failed }) => failed,
      Reliability: ({ reliability }) => figure(reliability),
      Coverage: ({ coverage }) => figure(coverage),
      "Call eff.": (row) => figure(row.call_efficiency),
      "Adjusted α³": (row) => figure(row.alpha3_rel),
      "Per second": (row) => figure(row.alpha3_per_second, { digits: 4 }),
      "Per 1k tokens": (row) => figure(row.alpha3_per_1k_tokens),
    },
    [
      `Adjusted α³ is mean α³ × reliability × coverage × call efficiency, for ${count(budgets.episodes, "episode")} a model.`,
    ],
  ),
];

/** `mostListed` keeps a large corpus from burying its per-model table. */
export function alpha3Tables(report: Alpha3Report, mostListed = Infinity): TableDocument {
  const { episodes, failed, budgets } = report;
  const [first] = episodes;
  const isListed = episodes.length <= mostListed;
  const notes = [
    `Budgets: ${count(budgets.tokens, "token")} and ${count(budgets.calls, "call")} an episode. The published CC figures do not follow from the paper's stated budgets.`,
  ];
  if (first && episodes.length + failed.length === 1)
    return {
      title: `${nameOf(first)}: α³ ${first.alpha3.toFixed(3)}`,
      notes,
      tables: [episodeTable(report), breakdownTable(first)],
    };
  return {
    title: `α³-Bench: ${count(episodes.length, "episode")}, ${count(failed.length, "failed generation")}`,
    notes: isListed ? notes : [...notes, "For each episode's scores, use --format csv or json."],
    tables: [...(isListed ? [episodeTable(report)] : []), ...modelTables(report)],
  };
}
