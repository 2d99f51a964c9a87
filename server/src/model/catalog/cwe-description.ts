import type { Cwe } from "./cwe";
import { cweDescriptions } from "./cwe-descriptions.generated";

/** Apart from the graph, so that linting does not load these texts. */
export const describeCwe = (cwe: Cwe): string | undefined => cweDescriptions()[cwe.number];
