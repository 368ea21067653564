import { test } from '@jest/globals';
import puppeteer from 'puppeteer-core';
import { defer, scratchFolder, startBerth } from '../server/testing/index.ts';
import { debianPartner } from '../server/testing/partners.ts';
import { createViteProject, playMainStory } from './testing/story.ts';
import { watched } from './testing/workbench.ts';

test('the main story passes in Firefox', async () => {
  const firefox = await puppeteer.launch({
    browser: 'firefox',
    executablePath: debianPartner('/usr/bin/firefox-esr', 'firefox-esr'),
    defaultViewport: { width: 1280, height: 800 },
    env: { HOME: scratchFolder(), PATH: process.env.PATH },
    // Every name resolves to loopback, so that it calls nowhere else.
    extraPrefsFirefox: { 'network.dns.forceResolve': '127.0.0.1', 'dom.disable_beforeunload': true },
  });
  defer(() => firefox.close());
  const path = createViteProject();
  await playMainStory(await startBerth({ args: [path, '--port', '0'] }), watched(await firefox.newPage()), path);
}, 600_000);
