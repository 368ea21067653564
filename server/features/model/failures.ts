import type { Provider } from '../../protocol/models/models.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';

/** `transient` is retried. After `context` or `images` a caller can succeed with a smaller request. */
export type FailureKind = 'transient' | 'context' | 'images' | 'other';

export class ModelError extends ToolError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: { status?: number | undefined; retryAfterMs?: number | undefined } = {},
  ) {
    super(kind === 'context' || details.status === 429 ? 'LIMIT_EXCEEDED' : 'TOOL_FAILED', message);
  }
}

/** The fields that the AI SDK's errors, Ollama's client and errors sent within a stream have between them. */
interface RawFailure {
  statusCode?: number;
  status_code?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  type?: unknown;
  code?: unknown;
  message?: unknown;
  error?: RawFailure;
  cause?: RawFailure;
}

const MAX_QUOTED = 500;
const TOO_LONG =
  /context[_ ](length|size|window)|prompt is too long|input token count.{0,40}exceeds|exceed_context|request_too_large/i;
const NO_IMAGES = /image|vision|multimodal|mmproj/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;
const BUSY = /overloaded|rate_limit|server_error|api_error/i;
const SILENT = /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/;
const DROPPED = /^(ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_SOCKET|UND_ERR_CONNECT_TIMEOUT)$/;

/** OpenAI sends `retry-after-ms`, most send `Retry-After` as seconds or a date, and Google a `RetryInfo` in the body. */
function retryAfterOf({ responseHeaders = {}, responseBody = '' }: RawFailure): number | undefined {
  const after = responseHeaders['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  const waits = [Number(responseHeaders['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function rootOf(failure: RawFailure): RawFailure {
  const inner = failure.cause ?? failure.error;
  return inner && typeof inner === 'object' ? rootOf(inner) : failure;
}

/** Turns whatever a provider's client threw into a cause and a remedy, with the key taken out. */
export function explain(error: unknown, { name, baseUrl }: Provider, key: string | undefined): ToolError {
  if (error instanceof ToolError) return error;
  const raw: RawFailure = typeof error === 'object' && error !== null ? error : { message: String(error) };
  const root = rootOf(raw);
  const status = raw.statusCode ?? raw.status_code;
  const isRefusal = status !== undefined && status >= 400;
  const words = String((isRefusal ? raw.message || raw.responseBody : root.message) ?? messageOf(error));
  const said = (key ? words.replaceAll(key, '[key]') : words).slice(0, MAX_QUOTED).trim();
  const clues = `${said} ${root.type} ${root.code} ${raw.responseBody?.slice(0, 2000)}`;
  const fail = (kind: FailureKind, cause: string, remedy = ''): ModelError =>
    new ModelError(kind, `${cause}${said ? ` (${said})` : ''}. ${remedy}`.trim(), {
      status,
      retryAfterMs: retryAfterOf(raw),
    });

  if (status === 401 || status === 403)
    return fail('other', `${name} refused the key`, 'Check it in Settings, under Models.');
  if (status === 402 || NO_CREDIT.test(clues))
    return fail('other', `Your ${name} account is out of credit`, 'Add some, or choose another model.');
  if (status === 429) return fail('transient', `${name} is limiting your requests`, 'Try again in a while.');
  if (status === 413 || TOO_LONG.test(clues))
    return fail(
      'context',
      'The request is too long for the model',
      'Shorten it, or choose a model with a larger context.',
    );
  if (isRefusal && NO_IMAGES.test(said))
    return fail('images', 'The model did not accept an image', 'Choose one that can see.');
  if (status === 404)
    return fail(
      'other',
      `${name} does not know this model or address`,
      `Check the model's name, and that ${baseUrl} is its API.`,
    );
  if (status === 408 || status === 409 || (isRefusal ? status >= 500 && status !== 501 : BUSY.test(clues))) {
    return fail('transient', `${name} is overloaded or failing`, 'Try again in a while.');
  }
  if (isRefusal) return fail('other', `${name} rejected the request with status ${status}`);
  if (SILENT.test(String(root.code)))
    return fail(
      'other',
      `${name} was silent for too long`,
      'Try again, or raise models.silenceSeconds if it is only slow.',
    );
  if (DROPPED.test(String(root.code))) return fail('transient', `The connection to ${name} was lost`, 'Try again.');
  if (/redirect/.test(said))
    return fail('other', `${baseUrl} redirects, and a key never follows`, 'Set the final address in Settings.');
  if (/^E[A-Z]+$/.test(String(root.code)))
    return fail('other', `${name} cannot be reached at ${baseUrl}`, 'Start it, or correct its address in Settings.');
  return fail('other', `${name} failed`);
}
