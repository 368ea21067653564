-- CreateTable
CREATE TABLE "Draft" (
    "draftId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "baseText" TEXT NOT NULL,
    "conflictBase" TEXT
);

-- CreateTable
CREATE TABLE "DraftChange" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "draftId" TEXT NOT NULL,
    "edits" TEXT NOT NULL,
    CONSTRAINT "DraftChange_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "Draft" ("draftId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "HistoryEntry" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "groupId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "callerKind" TEXT NOT NULL,
    "callerName" TEXT NOT NULL,
    "beforeVersion" TEXT,
    "afterVersion" TEXT,
    "bytes" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "EditReview" (
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "callerName" TEXT NOT NULL,
    "before" TEXT NOT NULL,
    "after" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("projectId", "path")
);

-- CreateTable
CREATE TABLE "FileEncoding" (
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "encoding" TEXT NOT NULL,
    "version" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "path")
);

-- CreateTable
CREATE TABLE "SeenVersion" (
    "callerId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("callerId", "path")
);

-- CreateIndex
CREATE UNIQUE INDEX "Draft_projectId_path_key" ON "Draft"("projectId", "path");

-- CreateIndex
CREATE INDEX "DraftChange_draftId_idx" ON "DraftChange"("draftId");

-- CreateIndex
CREATE INDEX "HistoryEntry_projectId_path_idx" ON "HistoryEntry"("projectId", "path");

-- CreateIndex
CREATE INDEX "HistoryEntry_groupId_idx" ON "HistoryEntry"("groupId");

-- CreateIndex
CREATE INDEX "HistoryEntry_beforeVersion_idx" ON "HistoryEntry"("beforeVersion");

-- CreateIndex
CREATE INDEX "HistoryEntry_afterVersion_idx" ON "HistoryEntry"("afterVersion");
