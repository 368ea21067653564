import { describe } from '@jest/globals';
import { attach } from './relay/attachment.ts';
import { chromiumViews } from './testing/chromium-views.ts';
import { browserHostContract } from './testing/contract.ts';

describe("the server's own Chromium", () => browserHostContract());

describe('the relay', () =>
  browserHostContract(async (berth) => attach(await berth.call('desktop_attach', {}), await chromiumViews())));
