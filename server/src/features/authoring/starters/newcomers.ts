import { vs } from "./changes";
import type { Draw } from "./draw";

/**
 * `id` joins the list of those who may act, and one like it the list of those who may not. Gives both lists, and who
 * acts. That one is on a list in either run, so only the meaning of the lists tells the runs apart.
 */
export function newcomers(draw: Draw, id: string, entitled: string[], others: string[]) {
  const other = draw.unlike(id);
  return [entitled.concat(id), others.concat(other), vs(other, id)] as const;
}
