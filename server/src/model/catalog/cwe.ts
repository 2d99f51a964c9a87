import { memoized, once } from "../../base/collections";
import { cweRows } from "./cwe-rows.generated";

export const CWE_CREDIT = "CWE™ 4.19.1, © The MITRE Corporation";

/** One entry of MITRE's catalogue, as the build stores it. Parents and peers are those of the research view. */
export type CweRow = [
  kind: "weakness" | "category" | "view" | "deprecated",
  name: string,
  abstraction: string,
  usage: string,
  parents: number[],
  peers: number[],
];

export interface Cwe {
  /** As in `CWE-345`. */
  id: string;
  number: number;
  kind: CweRow[0];
  name: string;
  abstraction: string;
  /** Whether MITRE allows mapping to it: Allowed, Allowed-with-Review, Discouraged or Prohibited. */
  usage: string;
  parents: number[];
  peers: number[];
}

/** `CWE-345`, `cwe 345`, `345` and 345 are one id. */
export function cweNumber(id: string | number): number | undefined {
  const digits = /^\s*(?:cwe[\s_:\u2010-\u2015-]*)?(\d{1,6})\s*$/i.exec(String(id))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

const entries = new Map<string, Cwe>();

export function findCwe(id: string | number): Cwe | undefined {
  const known = entries.get(typeof id === "number" ? `CWE-${id}` : id);
  if (known) return known;
  const number = cweNumber(id);
  const row = number === undefined ? undefined : cweRows()[number];
  if (number === undefined || !row) return undefined;
  const [kind, name, abstraction, usage, parents, peers] = row;
  const entry = entries.get(`CWE-${number}`) ?? {
    id: `CWE-${number}`,
    number,
    kind,
    name,
    abstraction,
    usage,
    parents,
    peers,
  };
  entries.set(entry.id, entry);
  return entry;
}

/** Only a live weakness can annotate an attack: no category, view or deprecated entry. */
export function findWeakness(id: string | number): Cwe | undefined {
  const entry = findCwe(id);
  return entry?.kind === "weakness" ? entry : undefined;
}

export const allWeaknesses = once((): readonly Cwe[] =>
  Object.keys(cweRows()).flatMap((number) => findWeakness(number) ?? []),
);

export const parentsOf = memoized((cwe: Cwe): readonly Cwe[] =>
  cwe.parents.flatMap((parent) => findWeakness(parent) ?? []),
);

export const childrenOf = (cwe: Cwe): Cwe[] => allWeaknesses().filter(({ parents }) => parents.includes(cwe.number));

export const cweUrl = (cwe: Cwe): string => `https://cwe.mitre.org/data/definitions/${cwe.number}.html`;

/** "CWE-345 (Insufficient Verification of Data Authenticity)". */
export function cweLabel(id: string): string {
  const entry = findCwe(id);
  return entry ? `${entry.id} (${entry.name})` : id;
}
