/** Something that the user can put right. The fronts show its message as it is, without a stack. */
export class InputError extends Error {}
