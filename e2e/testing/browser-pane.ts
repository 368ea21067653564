import { type TestBerth, until } from '../../server/testing/index.ts';
import type { Workbench } from './workbench.ts';

/** A browser tab as a user has it: through its pane in the workbench. */
export class BrowserPane {
  constructor(
    private readonly berth: TestBerth,
    private readonly page: Workbench,
    readonly tabId: string,
  ) {}

  async read<Value = unknown>(expression: string): Promise<Value> {
    return (await this.berth.call('browser_evaluate', { tabId: this.tabId, expression })).value as Value;
  }

  /** Waits until the expression has this value in the page. */
  async sees(expression: string, expected: unknown = true): Promise<void> {
    await until(async () => {
      const [found, wanted] = [await this.read(expression), expected].map((value) => JSON.stringify(value));
      if (found !== wanted) throw new Error(`${expression} is ${found}, not ${wanted}`);
      return true;
    });
  }

  async goTo(url: string): Promise<void> {
    await this.berth.call('browser_navigate', { tabId: this.tabId, url });
    await this.page.waitForFunction(
      (wanted) =>
        [...document.querySelectorAll<HTMLInputElement>('[aria-label="Address"]')].some(
          ({ value }) => value === wanted,
        ),
      { polling: 20 },
      url,
    );
  }

  /** Where an element of the page is in the workbench, once the picture has the page's size. `along` 0 is its left edge. */
  pointAt(selector: string, along = 0.5): Promise<[number, number]> {
    return until(async () => {
      const stage = await this.page.$$eval('[data-stage]', (all) => {
        const shown = all.find(
          (each) => each.checkVisibility({ visibilityProperty: true }) && !each.closest('[inert]'),
        );
        return shown?.getBoundingClientRect().toJSON() as DOMRect;
      });
      const [x, y, width, height] = await this.read<[number, number, number, number]>(`(() => {
        const { x, y, width, height } = document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect();
        return [x + width * ${along}, y + height / 2, innerWidth, innerHeight];
      })()`);
      const scale = stage.width / width;
      if (Math.abs(stage.height - height * scale) > 3) throw new Error('The picture is of another size than the page.');
      return [stage.x + x * scale, stage.y + y * scale] as [number, number];
    });
  }

  async click(
    selector: string,
    options: Parameters<Workbench['mouse']['click']>[2] & { along?: number } = {},
  ): Promise<void> {
    await this.page.mouse.click(...(await this.pointAt(selector, options.along)), options);
  }
}
