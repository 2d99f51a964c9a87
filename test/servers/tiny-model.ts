// A model for llama.cpp that ignores its input and always ranks the bytes alike. Left to itself it ends at once.
// Under a grammar it closes whatever can be closed, which gives the shortest JSON that the schema allows.

const SIZE = 32;
/** The likeliest first. */
const FAVOURITES = '"]}fn,:{[';

const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };
const ALIGNMENT = 32;

const bytesOf = (array) => Buffer.from(array.buffer);
const length = (number) => bytesOf(BigUint64Array.of(BigInt(number)));
const ENCODE = {
  uint32: (number) => bytesOf(Uint32Array.of(number)),
  int32: (number) => bytesOf(Int32Array.of(number)),
  float32: (number) => bytesOf(Float32Array.of(number)),
  string: (text) => Buffer.concat([length(Buffer.byteLength(text)), Buffer.from(text)]),
};

function entry(key, type, value) {
  const encoded = Array.isArray(value)
    ? [ENCODE.uint32(TYPE.array), ENCODE.uint32(TYPE[type]), length(value.length), ...value.map(ENCODE[type])]
    : [ENCODE.uint32(TYPE[type]), ENCODE[type](value)];
  return Buffer.concat([ENCODE.string(key), ...encoded]);
}

function byteToken(byte) {
  const rank = FAVOURITES.indexOf(String.fromCharCode(byte));
  const logit = rank !== -1 ? 60 - 5 * rank : byte > 32 && byte < 127 ? 0 : -30;
  return [`<0x${Buffer.of(byte).toString("hex").toUpperCase()}>`, TOKEN.byte, logit];
}

const VOCABULARY = [
  ["<unk>", TOKEN.unknown, -30],
  ["<s>", TOKEN.control, -30],
  ["</s>", TOKEN.control, 70],
  ["▁", TOKEN.normal, -30],
  ...Array.from({ length: 256 }, (_, byte) => byteToken(byte)),
];
const column = (index) => VOCABULARY.map((token) => token[index]);

/** By name, one number for each row, which fills it. The block adds nothing, so the last state is the embedding. */
const TENSORS = {
  token_embd: VOCABULARY.map(() => 1),
  output_norm: [1 / SIZE],
  output: column(2),
  "blk.0.attn_norm": [1],
  "blk.0.ffn_norm": [1],
  ...Object.fromEntries(
    ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name) => [
      `blk.0.${name}`,
      Array(SIZE).fill(0),
    ]),
  ),
};

/** The content of a GGUF file, version 3. */
export function tinyModel() {
  const sizes = {
    context_length: 65_536,
    embedding_length: SIZE,
    feed_forward_length: SIZE,
    block_count: 1,
    "attention.head_count": 1,
  };
  const entries = [
    entry("general.architecture", "string", "llama"),
    ...Object.entries(sizes).map(([key, size]) => entry(`llama.${key}`, "uint32", size)),
    entry("llama.attention.layer_norm_rms_epsilon", "float32", 1e-6),
    entry("tokenizer.ggml.model", "string", "llama"),
    entry("tokenizer.ggml.tokens", "string", column(0)),
    entry("tokenizer.ggml.token_type", "int32", column(1)),
  ];
  const weights = [];
  const descriptions = Object.entries(TENSORS).map(([name, rows]) => {
    const [shape, offset] = [rows.length === 1 ? [SIZE] : [SIZE, rows.length], 4 * SIZE * weights.length];
    weights.push(...rows.map((value) => bytesOf(new Float32Array(SIZE).fill(value))));
    const asFloat32 = ENCODE.uint32(0);
    return Buffer.concat([
      ENCODE.string(`${name}.weight`),
      ENCODE.uint32(shape.length),
      ...shape.map(length),
      asFloat32,
      length(offset),
    ]);
  });
  const header = [
    Buffer.from("GGUF"),
    ENCODE.uint32(3),
    length(descriptions.length),
    length(entries.length),
    ...entries,
    ...descriptions,
  ];
  const paddedSize = Math.ceil(Buffer.concat(header).length / ALIGNMENT) * ALIGNMENT;
  return Buffer.concat([Buffer.concat(header, paddedSize), ...weights]);
}
