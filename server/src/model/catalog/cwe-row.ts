/** One entry of MITRE's catalogue, as the build stores it. Parents and peers are those of the research view. */
export type CweRow = [
  kind: "weakness" | "category" | "view" | "deprecated",
  name: string,
  abstraction: string,
  usage: string,
  parents: number[],
  peers: number[],
];
