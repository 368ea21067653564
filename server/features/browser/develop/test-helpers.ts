// Functions that an exported test holds when its steps call them. Each works under both runners.

export const SECRET_HELPER = `function secret(name) {
  if (!process.env[name]) throw new Error("Set " + name + " to what was typed here. It was not recorded.");
  return process.env[name];
}`;

export const DRAG_HELPER = `async function drag(page, ...ends) {
  const points = [];
  await ends[0].element.evaluate((element) => element.scrollIntoView({ block: "nearest", behavior: "instant" }));
  for (const { element, x, y } of ends) {
    const box = await element.boundingBox();
    points.push([box.x + x, box.y + y]);
  }
  await page.mouse.move(...points[0]);
  await page.mouse.down();
  await page.mouse.move(...points[1], { steps: 10 });
  await page.mouse.move(...points[1]);
  await page.mouse.up();
}`;

export const FILE_HELPER = `async function file(name, base64) {
  const [fs, os, path] = await Promise.all([import("node:fs"), import("node:os"), import("node:path")]);
  const folder = base64 === undefined ? "fixtures" : fs.mkdtempSync(path.join(os.tmpdir(), "upload-"));
  const found = path.resolve(folder, path.basename(name));
  if (base64 !== undefined) fs.writeFileSync(found, base64, "base64");
  if (!fs.existsSync(found)) throw new Error("Put the file that was uploaded at " + found + ". It was not recorded.");
  return found;
}`;

export const POPUP_HELPER = `function watchPopups(page, prepare) {
  const popups = [];
  const watch = (opener) =>
    opener.on("popup", (popup) => {
      popups.push(popup);
      prepare?.(popup);
      watch(popup);
    });
  watch(page);
  return async (number) => {
    for (let tries = 0; !popups[number - 1]; tries++) {
      if (tries === 300) throw new Error("Popup " + number + " did not open.");
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return popups[number - 1];
  };
}`;
