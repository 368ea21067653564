import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { newSecret } from '../../../core/index.ts';
import type { KeyStore } from '../../model/index.ts';

interface Stored {
  redirectUrl?: string;
  client?: StoredOAuthClientInformation | undefined;
  tokens?: StoredOAuthTokens | undefined;
}

/** One connection's OAuth. Tokens and the client's registration are in the key store, a sign-in under way in memory. */
export class Account implements OAuthClientProvider {
  readonly sdkLogger = {};
  /** Where the user must go, once the server has asked for a sign-in. */
  authorizationUrl: URL | undefined;
  private readonly nonce = newSecret();
  private verifier = '';
  private discovery: OAuthDiscoveryState | undefined;

  private constructor(
    private readonly keys: KeyStore,
    private readonly keyName: string,
    readonly redirectUrl: string,
    private stored: Stored,
    private readonly clientId: string | undefined,
  ) {}

  /** A registration names one redirect address, so a sign-in that returns elsewhere starts afresh. */
  static async open(
    keys: KeyStore,
    keyName: string,
    { wanted, usual, clientId }: { wanted: string | undefined; usual: string; clientId: string | undefined },
  ): Promise<Account> {
    const stored: Stored = JSON.parse((await keys.get(keyName)) ?? '{}');
    const redirectUrl = wanted ?? stored.redirectUrl ?? usual;
    return new Account(keys, keyName, redirectUrl, redirectUrl === stored.redirectUrl ? stored : {}, clientId);
  }

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: 'Berth',
      redirect_uris: [this.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    };
  }

  state(): string {
    return this.nonce;
  }

  clientInformation(): StoredOAuthClientInformation | undefined {
    return this.stored.client ?? (this.clientId ? { client_id: this.clientId } : undefined);
  }

  saveClientInformation(client: StoredOAuthClientInformation): Promise<void> {
    return this.save({ client });
  }

  tokens(): StoredOAuthTokens | undefined {
    return this.stored.tokens;
  }

  saveTokens(tokens: StoredOAuthTokens): Promise<void> {
    return this.save({ tokens });
  }

  redirectToAuthorization(url: URL): void {
    if (!/^https?:$/.test(url.protocol)) throw new Error('Its sign-in page is not an http or https address.');
    this.authorizationUrl = url;
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.discovery = discovery;
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.discovery;
  }

  async invalidateCredentials(scope: string): Promise<void> {
    if (scope === 'all' || scope === 'discovery') this.discovery = undefined;
    if (scope === 'all' || scope === 'client') await this.save({ client: undefined });
    if (scope === 'all' || scope === 'tokens') await this.save({ tokens: undefined });
  }

  private save(fields: Stored): Promise<void> {
    this.stored = { ...this.stored, ...fields, redirectUrl: this.redirectUrl };
    return this.keys.set(this.keyName, JSON.stringify(this.stored));
  }
}
