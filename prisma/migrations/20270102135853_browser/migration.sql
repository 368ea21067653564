-- CreateTable
CREATE TABLE "BrowserTab" (
    "tabId" TEXT NOT NULL PRIMARY KEY,
    "spaceId" TEXT NOT NULL,
    "projectId" TEXT,
    "profileId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "openerId" TEXT,
    "openedBy" TEXT NOT NULL,
    "pinned" BOOLEAN NOT NULL,
    "folder" TEXT,
    "favicon" TEXT,
    "scrollY" INTEGER NOT NULL DEFAULT 0,
    "createdAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserProfile" (
    "profileId" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserSpace" (
    "spaceId" TEXT NOT NULL PRIMARY KEY,
    "profileId" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserVisit" (
    "profileId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "visits" INTEGER NOT NULL,
    "visitedAt" REAL NOT NULL,

    PRIMARY KEY ("profileId", "url")
);

-- CreateTable
CREATE TABLE "BrowserSite" (
    "profileId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "zoom" REAL NOT NULL DEFAULT 1,
    "allowed" TEXT NOT NULL DEFAULT '[]',

    PRIMARY KEY ("profileId", "origin")
);

-- CreateIndex
CREATE UNIQUE INDEX "BrowserProfile_name_key" ON "BrowserProfile"("name");

-- CreateIndex
CREATE INDEX "BrowserVisit_profileId_visitedAt_idx" ON "BrowserVisit"("profileId", "visitedAt");
