-- CreateTable
CREATE TABLE "Policy" (
    "policyId" TEXT NOT NULL PRIMARY KEY,
    "body" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "ProxyKey" (
    "keyId" TEXT NOT NULL PRIMARY KEY,
    "keyHash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "projectId" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "ModelUsage" (
    "day" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "caller" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "inputTokens" REAL NOT NULL,
    "cachedTokens" REAL NOT NULL,
    "outputTokens" REAL NOT NULL,

    PRIMARY KEY ("day", "model", "projectId", "caller")
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "model" TEXT NOT NULL PRIMARY KEY,
    "input" REAL NOT NULL,
    "cached" REAL,
    "output" REAL NOT NULL
);

-- CreateIndex
CREATE UNIQUE INDEX "ProxyKey_keyHash_key" ON "ProxyKey"("keyHash");
