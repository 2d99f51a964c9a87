/** Something that the user can put right. The fronts show its message as it is, without a stack. */
export class InputError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
