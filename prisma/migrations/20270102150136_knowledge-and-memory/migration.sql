-- CreateTable
CREATE TABLE "KnowledgeDocument" (
    "documentId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "name" TEXT NOT NULL,
    "origin" TEXT,
    "characters" INTEGER NOT NULL,
    "addedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "MemoryFact" (
    "factId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "relation" TEXT NOT NULL,
    "object" TEXT NOT NULL,
    "agentId" TEXT,
    "quote" TEXT,
    "supersededBy" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "KnowledgeDocument_projectId_idx" ON "KnowledgeDocument"("projectId");

-- CreateIndex
CREATE INDEX "MemoryFact_projectId_idx" ON "MemoryFact"("projectId");

-- CreateIndex
CREATE INDEX "MemoryFact_agentId_idx" ON "MemoryFact"("agentId");
