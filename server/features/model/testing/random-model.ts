const WIDTH = 64;
const ALIGNMENT = 32;
const SPECIAL = ['<unk>', '<s>', '</s>'];
const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
const TOKENS = [...SPECIAL, ...BYTES, '▁', ...'abcdefghijklmnopqrstuvwxyz'];
const FIRST_LETTER = SPECIAL.length + BYTES.length;

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

// GGUF's codes for the types of values.
const asInteger = (value: number) => [u32(4), u32(value)];
const asText = (value: string) => [u32(8), text(value)];
const asList = (type: number, items: Buffer[]) => [u32(9), u32(type), u64(items.length), ...items];

/** A one-layer Llama in GGUF, with random weights. It writes letters at random: it tests wire formats, not quality. */
export function randomModel({ contextTokens = 2048, isEmbedding = false } = {}): Buffer {
  const facts: Record<string, Buffer[]> = {
    'general.architecture': asText('llama'),
    'llama.context_length': asInteger(contextTokens),
    'llama.embedding_length': asInteger(WIDTH),
    'llama.block_count': asInteger(1),
    'llama.feed_forward_length': asInteger(WIDTH),
    'llama.attention.head_count': asInteger(2),
    'llama.attention.head_count_kv': asInteger(2),
    'llama.rope.dimension_count': asInteger(WIDTH / 2),
    'llama.attention.layer_norm_rms_epsilon': [u32(6), f32(1e-5)],
    ...(isEmbedding && { 'llama.pooling_type': asInteger(1) }),
    'tokenizer.ggml.model': asText('llama'),
    'tokenizer.ggml.tokens': asList(8, TOKENS.map(text)),
    'tokenizer.ggml.scores': asList(
      6,
      TOKENS.map(() => f32(0)),
    ),
    'tokenizer.ggml.token_type': asList(
      5,
      TOKENS.map((_, id) => u32(id === 0 ? 2 : id < SPECIAL.length ? 3 : id < FIRST_LETTER ? 6 : 1)),
    ),
    'tokenizer.ggml.bos_token_id': asInteger(1),
    'tokenizer.ggml.eos_token_id': asInteger(2),
  };
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const shapes: [string, number[]][] = [
    ...['token_embd', 'output'].map((name): [string, number[]] => [name, [WIDTH, TOKENS.length]]),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): [string, number[]] => [name, [WIDTH]]),
    ...matrices.map((name): [string, number[]] => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];
  let seed = 1;
  const random = () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647 - 0.5;
  };
  const header = [
    Buffer.from('GGUF'),
    u32(3),
    u64(shapes.length),
    u64(Object.keys(facts).length),
    ...Object.entries(facts).flatMap(([key, value]) => [text(key), ...value]),
  ];
  let weights = Buffer.alloc(0);
  for (const [name, shape] of shapes) {
    // Only letters get a chance to be written.
    const weight = (_: unknown, index: number) =>
      shape.length === 1 ? 1 : name !== 'output' ? random() : index < FIRST_LETTER * WIDTH ? 0 : random() * 4;
    header.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(weights.length));
    weights = Buffer.concat([
      weights,
      Buffer.from(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, weight).buffer),
    ]);
  }
  const head = Buffer.concat(header);
  return Buffer.concat([head, Buffer.alloc((ALIGNMENT - (head.length % ALIGNMENT)) % ALIGNMENT), weights]);
}
