-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_BrowserVisit" (
    "profileId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "searchTitle" TEXT NOT NULL DEFAULT '',
    "visits" INTEGER NOT NULL,
    "visitedAt" REAL NOT NULL,

    PRIMARY KEY ("profileId", "url")
);
INSERT INTO "new_BrowserVisit" ("profileId", "title", "url", "visitedAt", "visits") SELECT "profileId", "title", "url", "visitedAt", "visits" FROM "BrowserVisit";
DROP TABLE "BrowserVisit";
ALTER TABLE "new_BrowserVisit" RENAME TO "BrowserVisit";
CREATE INDEX "BrowserVisit_profileId_visitedAt_idx" ON "BrowserVisit"("profileId", "visitedAt");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
