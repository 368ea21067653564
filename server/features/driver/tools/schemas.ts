import * as z from 'zod';
import { untrusted } from '../observation/text.ts';

/** Every prompt of every agent carries these schemas, so their words are few. */
export const TabId = z.string().min(1).max(200).describe('Tab');
export const Ref = z.string().min(1).max(40).describe('Element ref');
export const Address = z.string().min(1).max(100_000);
export const Script = z.string().min(1).max(1_000_000);
export const Words = z.string().min(1).max(1000);
export const Observed = z.object({ observation: z.string() });
export const Printed = z.object({ text: z.string() });

export const renderObserved = ({ observation }: z.output<typeof Observed>): string => untrusted(observation);
export const renderPrinted = ({ text }: z.output<typeof Printed>): string => untrusted(text);
