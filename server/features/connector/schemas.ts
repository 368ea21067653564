import * as z from 'zod';

export const Headers = z.record(
  z.string().regex(/^[\w-]{1,100}$/, 'A header is named with letters, digits and hyphens'),
  z.string().regex(/^[ -~]{0,8000}$/, 'A header holds one line of ASCII text'),
);

export const WebAddress = z
  .string()
  .max(2000)
  .regex(/^https?:\/\/[^/@\s]+(\/\S*)?$/, 'Give an http or https address, with no name and password in it');
