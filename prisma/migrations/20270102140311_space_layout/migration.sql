-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Pane" (
    "paneId" TEXT NOT NULL PRIMARY KEY,
    "spaceId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "params" TEXT NOT NULL,
    "placement" TEXT NOT NULL,
    "isPinned" BOOLEAN NOT NULL DEFAULT false,
    "isPreview" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "Pane_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space" ("spaceId") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Pane" ("key", "kind", "paneId", "params", "placement", "spaceId", "title") SELECT "key", "kind", "paneId", "params", "placement", "spaceId", "title" FROM "Pane";
DROP TABLE "Pane";
ALTER TABLE "new_Pane" RENAME TO "Pane";
CREATE TABLE "new_Space" (
    "spaceId" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "color" TEXT NOT NULL DEFAULT 'blue',
    "projectId" TEXT,
    "position" INTEGER NOT NULL,
    "shownAt" REAL NOT NULL DEFAULT 0,
    "layout" TEXT
);
INSERT INTO "new_Space" ("name", "position", "projectId", "spaceId") SELECT "name", "position", "projectId", "spaceId" FROM "Space";
DROP TABLE "Space";
ALTER TABLE "new_Space" RENAME TO "Space";
CREATE UNIQUE INDEX "Space_projectId_key" ON "Space"("projectId");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
