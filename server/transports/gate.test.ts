import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import WebSocket from 'ws';
import { MAX_REQUEST_BYTES } from '../protocol/limits.ts';
import { startBerth, type TestBerth } from '../testing/index.ts';
import { checkHost, checkOrigin } from './gate.ts';

let berth: TestBerth;
let bearer: Record<string, string>;

beforeAll(async () => {
  berth = await startBerth();
  bearer = { authorization: `Bearer ${berth.instance.token}` };
});

afterEach(async () => expect((await berth.attempt('app_health')).ok).toBe(true));

async function ask(path: string, headers = {}, method = 'GET', body?: string | Buffer) {
  const { port } = new URL(berth.instance.url);
  const sent = request({ host: '127.0.0.1', port, path, headers, method, agent: false }).on('error', () => {});
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

function upgrade(path: string, headers = {}) {
  return new WebSocket(berth.instance.url.replace('http', 'ws') + path, { headers });
}

async function refusalOf(socket: WebSocket) {
  const [, response] = await once(socket, 'unexpected-response');
  return [response.statusCode, JSON.parse(await text(response)).error.message];
}

async function signedInSocket(token = berth.instance.token) {
  const socket = upgrade('/api/trpc?connectionParams=1');
  await once(socket, 'open');
  socket.send(JSON.stringify({ method: 'connectionParams', data: { token } }));
  socket.send(JSON.stringify({ id: 1, method: 'query', params: { path: 'app_health' } }));
  const [reply] = await once(socket, 'message');
  return { socket, reply: JSON.parse(reply) };
}

describe('over HTTP', () => {
  test('a missing or wrong token is refused, on loopback too', async () => {
    for (const path of ['/api/trpc/app_health', '/mcp']) {
      for (const headers of [{}, { authorization: 'Bearer wrong' }, { cookie: `token=${berth.instance.token}` }]) {
        expect(await ask(path, headers)).toMatchObject({
          status: 401,
          body: expect.stringContaining('PERMISSION_DENIED'),
        });
      }
    }
    expect((await ask('/api/trpc/app_health', bearer)).status).toBe(200);
  });

  test("an MCP client's token does not open tRPC, nor the owner's MCP", async () => {
    const { token } = await berth.delegate((await berth.openProject()).projectId, 'auto');
    expect((await ask('/api/trpc/app_health', { authorization: `Bearer ${token}` })).status).toBe(401);
    expect((await signedInSocket(token)).reply.error.data.code).toBe('PERMISSION_DENIED');
    expect((await ask('/mcp', bearer, 'POST', '{}')).status).toBe(401);
  });

  test('a foreign Host or Origin is refused, even with the token', async () => {
    for (const path of ['/', '/api/trpc/app_health', '/mcp', '/content/x/y']) {
      expect(await ask(path, { ...bearer, host: 'rebound.test' })).toMatchObject({
        status: 403,
        body: expect.stringContaining('Host'),
      });
      expect(await ask(path, { ...bearer, origin: 'http://127.0.0.1:5173' })).toMatchObject({
        status: 403,
        body: expect.stringContaining('Origin'),
      });
    }
    expect((await ask('/api/trpc/app_health', { ...bearer, origin: 'null' })).status).toBe(403);
  });

  test("a tunnel's port and a listed name are let in", async () => {
    const statusAs = async (host, origin) => (await ask('/api/trpc/app_health', { ...bearer, host, origin })).status;
    expect(await statusAs('localhost:9999', 'http://localhost:9999')).toBe(200);
    expect(await statusAs('ide.example.test', 'https://ide.example.test')).toBe(403);
    await berth.call('settings_set', { key: 'server.allowedHosts', value: ['ide.example.test'] });
    expect(await statusAs('ide.example.test', 'https://ide.example.test')).toBe(200);
  });

  test('the page is public, under a strict policy, with no cookies and no CORS', async () => {
    const { status, headers } = await ask('/');
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(/script-src 'self'( 'sha256-[^']+')+;.*frame-ancestors 'none'/);
    expect(Object.keys(headers).filter((name) => /cookie|access-control/.test(name))).toEqual([]);
    expect((await ask('/', {}, 'POST')).status).toBe(404);
  });

  test('nothing beside the page is served from the disk', async () => {
    for (const path of [
      '/../catalogue.json',
      '/assets/../../catalogue.json',
      '/assets/%2e%2e/%2e%2e/catalogue.json',
      '/%',
    ]) {
      expect((await ask(path)).status).toBe(404);
    }
    expect((await ask('/', { range: 'bytes=9-2' })).status).toBe(200);
    expect((await ask('/content/guess/a.txt')).status).toBe(401);
  });

  test('a sign-in code works once', async () => {
    const code = new URLSearchParams(new URL(berth.instance.loginUrl).hash.slice(1)).get('code');
    const signIn = (body) => ask('/api/login', {}, 'POST', body);
    const { token } = JSON.parse((await signIn(JSON.stringify({ code }))).body);
    expect((await ask('/api/trpc/app_health', { authorization: `Bearer ${token}` })).status).toBe(200);
    expect(await signIn(JSON.stringify({ code }))).toMatchObject({
      status: 401,
      body: expect.stringContaining('berth url'),
    });
    expect((await signIn('{')).status).toBe(400);
    expect((await signIn('x'.repeat(5000))).status).toBe(413);
  });

  test('a malformed or oversized request is refused', async () => {
    const post = (body) =>
      ask('/api/trpc/project_open', { ...bearer, 'content-type': 'application/json' }, 'POST', body);
    expect(await post('{"path":')).toMatchObject({ status: 400, body: expect.stringContaining('PROTOCOL_ERROR') });
    expect(await post(Buffer.alloc(MAX_REQUEST_BYTES + 1, 32))).toMatchObject({
      status: 413,
      body: expect.stringContaining('LIMIT_EXCEEDED'),
    });
    const raw = connect(Number(new URL(berth.instance.url).port), '127.0.0.1');
    expect(await text(raw.end('nonsense\r\n\r\n'))).toContain('400 Bad Request');
  });
});

describe('over WebSocket', () => {
  test('a foreign Host or Origin, or a wrong ticket, is refused at the upgrade', async () => {
    expect(await refusalOf(upgrade('/api/trpc', { ...bearer, host: 'rebound.test' }))).toEqual([
      403,
      expect.stringContaining('Host'),
    ]);
    expect(await refusalOf(upgrade('/api/trpc', { ...bearer, origin: 'http://localhost:5173' }))).toEqual([
      403,
      expect.stringContaining('Origin'),
    ]);
    expect(await refusalOf(upgrade('/api/stream/guess'))).toEqual([401, expect.stringContaining('ticket')]);
  });

  test('a wrong token, or none in time, closes the socket', async () => {
    const silent = once(upgrade('/api/trpc?connectionParams=1'), 'close');
    const { socket, reply } = await signedInSocket('wrong');
    expect(reply.error.data.code).toBe('PERMISSION_DENIED');
    expect((await once(socket, 'close'))[0]).toBe(4401);
    expect((await silent)[0]).toBe(4401);
  });

  test('a malformed frame gets an error, and an oversized one closes the socket', async () => {
    const { socket, reply } = await signedInSocket();
    expect(reply.result.data.version).toEqual(expect.any(String));
    socket.send('{"id":');
    expect(JSON.parse((await once(socket, 'message'))[0]).error.data.code).toBe('PROTOCOL_ERROR');
    socket.on('error', () => {}).send(Buffer.alloc(MAX_REQUEST_BYTES + 1));
    expect(await new Promise((resolve) => socket.on('close', resolve))).toBe(1009);
  });

  test('revoking a token ends its open socket', async () => {
    const { clientId, token } = await berth.call('token_create', { name: 'Nightly' });
    const closed = once((await signedInSocket(token)).socket, 'close');
    await berth.call('client_revoke', { clientId });
    expect((await closed)[0]).toBe(4401);
  });
});

test("the data folder and the socket are the user's alone", () => {
  const modes = [berth.home, berth.instance.socket, `${berth.home}/instance.json`].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600, 0o600]);
});

test('no name that merely holds a loopback name passes', () => {
  const extra = fc.string({ unit: fc.constantFrom(...'ab1.-@/#\\ '), minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom('localhost', '127.0.0.1', '[::1]'), extra, fc.boolean(), (name, part, isPrefix) => {
      const host = isPrefix ? part + name : name + part;
      expect(() => checkHost(`${host}:80`, [])).toThrow('Host');
      expect(() => checkOrigin(`http://${host}`, name)).toThrow('Origin');
    }),
    { seed: 20270102, numRuns: 500 },
  );
});
