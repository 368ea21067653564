import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** A new self-signed certificate for `localhost`. Node can read certificates but not make one. */
export function selfSigned(): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
  const hex = (text: string): Buffer => Buffer.from(text, 'hex');
  const ecdsaWithSha256 = hex('300a06082a8648ce3d040302');
  const name = sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, Buffer.from('localhost')))));
  const validity = sequence(...['200101000000Z', '490101000000Z'].map((time) => der(0x17, Buffer.from(time))));
  const versionAndSerial = hex('a003020102020101');
  const body = sequence(
    versionAndSerial,
    ecdsaWithSha256,
    name,
    validity,
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
  );
  const signed = sequence(body, ecdsaWithSha256, der(0x03, hex('00'), sign('sha256', body, privateKey)));
  return {
    key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
    cert: new X509Certificate(signed).toString(),
  };
}
