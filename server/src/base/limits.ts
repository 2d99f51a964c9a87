const MIB = 1024 * 1024;

export const LIMITS = {
  overlayBytes: MIB,
  episodeBytes: 16 * MIB,
  /** One answer of a model's endpoint. */
  answerBytes: 16 * MIB,
  nesting: 100,
  turns: 10_000,
};

export const tooLarge = (limit: number): string => `is larger than the limit of ${limit / MIB} MiB`;
